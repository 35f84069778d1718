package dev.skep.engine.format;

import dev.skep.engine.plan.Column;
import dev.skep.model.Domain;
import java.util.List;

/**
 * What a query wants from a table's files.
 *
 * @param positions of the wanted data columns, ascending
 * @param columns one for each position
 * @param domain by position in the table: rows outside it may be left out
 */
public record Scan(
    TableFormat format,
    List<Integer> positions,
    List<Column> columns,
    Domain domain,
    UnreadValues unread) {
  /** The name in the table of the wanted column with this index. */
  public String name(int index) {
    return format.columns().get(positions.get(index)).name();
  }
}
