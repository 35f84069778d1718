package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.TableSnapshot;
import java.util.List;
import java.util.Objects;

/** The files that a table already has, which an ALTER must leave readable. */
record StoredFiles(StatementContext context, TableSnapshot snapshot) {
  boolean any() {
    return anyListed() || anyInFolders();
  }

  boolean anyListed() {
    return snapshot.partitions().stream().anyMatch(partition -> !partition.files().isEmpty());
  }

  /** All but the files that INSERT wrote to the warehouse, which carry their own description. */
  boolean anyInDeclaredFormat() {
    return !loaded().isEmpty() || anyInFolders();
  }

  boolean anyInFolders() {
    FileSystems files = new FileSystems(context);
    return snapshot.partitions().stream()
        .map(Partition::location)
        .filter(Objects::nonNull)
        .anyMatch(folder -> !files.list(folder, 0).isEmpty());
  }

  /** Whether a file that INSERT wrote has a column where the table now has another. */
  boolean anyWrittenWithOtherColumns() {
    List<String> names = snapshot.table().columns().stream().map(TableColumn::name).toList();
    return snapshot.partitions().stream()
        .flatMap(partition -> partition.files().stream())
        .map(
            file ->
                file.writtenColumns().stream().map(TableColumn::name).limit(names.size()).toList())
        .anyMatch(written -> !written.equals(names.subList(0, written.size())));
  }

  /** What LOAD DATA put in the warehouse. */
  List<TableFile> loaded() {
    return snapshot.partitions().stream()
        .flatMap(partition -> partition.files().stream())
        .filter(file -> file.writtenColumns().isEmpty())
        .map(file -> TableFile.toLoad(file.path(), file.size()))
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
