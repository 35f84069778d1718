package dev.skep.engine.ddl;

import com.google.common.base.Suppliers;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Domain;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The files that a table already has, which an ALTER must leave readable. */
final class StoredFiles {
  private final Table table;
  private final Supplier<List<Split>> splits;

  StoredFiles(StatementContext context, TableSnapshot snapshot) {
    var parts = new TableParts(context, snapshot);
    table = snapshot.table();
    splits = Suppliers.memoize(() -> parts.splits(parts.partitions(Domain.ALL)));
  }

  /** Those of one partition, but for the ones that describe themselves. */
  StoredFiles(TableParts parts, Partition partition) {
    table = parts.snapshot().table();
    splits =
        Suppliers.memoize(
            () ->
                parts.splits(List.of(partition)).stream()
                    .filter(split -> split.layout().origin() != Split.Origin.WRITTEN)
                    .toList());
  }

  /** The smallest file of each layout. */
  Collection<Split> samples() {
    return splits.get().stream()
        .collect(
            Collectors.toMap(
                Split::layout,
                split -> split,
                (one, other) -> one.size() <= other.size() ? one : other))
        .values();
  }

  boolean anyInFolders() {
    return any(origin -> origin == Split.Origin.FOUND);
  }

  private boolean any(Predicate<Split.Origin> test) {
    return splits.get().stream().anyMatch(split -> test.test(split.layout().origin()));
  }

  /** Whether a file that INSERT wrote has a column where the table now has another. */
  boolean anyWrittenWithOtherColumns() {
    List<String> names = table.columns().stream().map(TableColumn::name).toList();
    return splits.get().stream()
        .filter(split -> split.layout().origin() == Split.Origin.WRITTEN)
        .map(
            split ->
                split.layout().columns().stream()
                    .map(TableColumn::name)
                    .limit(names.size())
                    .toList())
        .anyMatch(written -> !written.equals(names.subList(0, written.size())));
  }

  /** What LOAD DATA put in the warehouse. */
  List<TableFile> loaded() {
    return splits.get().stream()
        .filter(split -> split.layout().origin() == Split.Origin.LOADED)
        .map(TableFile::of)
        .toList();
  }

  static SkepException wouldMisread(Table table, String why) {
    return Syntax.invalid(
        "This ALTER would make %s read wrongly: %s. %s"
            .formatted(
                table.name(),
                why,
                table.kind() == Table.Kind.EXTERNAL_TABLE
                    ? "If the files really are like that, drop the table and create it again: they stay in place."
                    : "Copy the rows into a new table with CREATE TABLE AS SELECT instead."));
  }
}
