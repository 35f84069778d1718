package dev.skep.engine.format;

import dev.skep.engine.plan.Column;
import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query wants from a table's files.
 *
 * @param positions of the wanted data columns, ascending
 * @param columns one for each position
 * @param domain by position in the table: rows outside it may be left out
 * @param slice of each file
 */
public record Scan(
    TableFormat format,
    List<Integer> positions,
    List<Column> columns,
    Domain domain,
    UnreadValues unread,
    Slice slice,
    boolean withFileIndex,
    boolean withRowPosition) {
  /** One of so many equal parts, counted from 0. */
  public record Slice(int index, int count) {
    public static final Slice WHOLE = new Slice(0, 1);

    /** Where it begins, among so many rows or splits. */
    public long start(long all) {
      return all * index / count;
    }

    public long end(long all) {
      return all * (index + 1) / count;
    }
  }

  /** The name in the table of the wanted column with this index. */
  public String name(int index) {
    return format.columns().get(positions.get(index)).name();
  }

  /** What the domain leaves to the wanted column with this index; null if it may hold anything. */
  public @Nullable Allowed allowed(int index) {
    return domain.columns().get(positions.get(index));
  }
}
