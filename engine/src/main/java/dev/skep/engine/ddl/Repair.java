package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.storage.FolderStore;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** MSCK: compares a table's partitions with the folders under its location. */
final class Repair {
  private final StatementContext context;
  private final ASTNode tree;
  private final TableSnapshot snapshot;
  private final Table table;
  private final FileSystems files;
  private final Map<List<String>, Partition> found = new LinkedHashMap<>();

  Repair(StatementContext context, ASTNode tree) {
    this.context = context;
    this.tree = tree;
    ASTNode name =
        Syntax.optional(tree, HiveParser.TOK_TABNAME)
            .orElseThrow(() -> Syntax.invalid("MSCK needs a table"));
    this.snapshot = TableLookup.table(context, name, "MSCK");
    this.table = snapshot.table();
    this.files = new FileSystems(context);
  }

  List<Change> changes() {
    String root = table.location();
    if (root == null || table.partitionColumns().isEmpty()) {
      return List.of();
    }
    Predicate<Partition> wanted =
        Syntax.optional(tree, HiveParser.TOK_PARTSPEC)
            .map(spec -> PartitionFilter.of(spec, table).test())
            .orElse(_ -> true);
    List<Partition> gone = new ArrayList<>();
    Set<@Nullable String> taken = new HashSet<>();
    try {
      if (exists(root)) {
        search(root, List.of());
      }
      for (Partition known : new TableParts(context, snapshot).partitions(Domain.ALL)) {
        found.remove(known.values());
        taken.add(known.location());
        if (wanted.test(known) && known.location() != null && !exists(known.location())) {
          gone.add(known);
        }
      }
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot list " + root + ": " + Failures.reason(e), e);
    }
    // A renamed partition has kept the folder of its old name.
    found.values().removeIf(partition -> taken.contains(partition.location()));
    return changes(found.values().stream().filter(wanted).toList(), gone);
  }

  private List<Change> changes(List<Partition> unknown, List<Partition> gone) {
    boolean repair = Syntax.has(tree, HiveParser.KW_REPAIR);
    List<Change> changes = new ArrayList<>();
    if (repair && !Syntax.has(tree, HiveParser.KW_DROP)) {
      unknown.forEach(
          partition -> changes.add(new Change.AddPartition(table.name(), partition, true)));
    } else {
      report("Partitions not in the catalog", unknown);
    }
    if (repair && (Syntax.has(tree, HiveParser.KW_DROP) || Syntax.has(tree, HiveParser.KW_SYNC))) {
      gone.forEach(
          partition ->
              changes.add(
                  new Change.DropPartition(table.name(), snapshot.revision(), partition.values())));
    } else {
      report("Partitions missing from the file system", gone);
    }
    return changes;
  }

  private void search(String folder, List<String> values) throws IOException {
    context.checkCancelled();
    if (values.size() == table.partitionColumns().size()) {
      Partition twin = found.put(values, new Partition(values, folder));
      if (twin != null) {
        throw new SkepException(
            ErrorCode.BAD_DATA,
            "The folders " + twin.location() + " and " + folder + " are the same partition");
      }
      return;
    }
    TableColumn column = table.partitionColumns().get(values.size());
    FolderStore store = files.store(folder);
    for (FolderStore.Entry listed : store.list(folder)) {
      String name = listed.name();
      FolderStore.Entry child =
          listed.type() == FolderStore.Type.OTHER
              ? store.follow(listed.uri()).orElse(listed)
              : listed;
      boolean isFolder = child.type() == FolderStore.Type.FOLDER;
      Optional<String> value = isFolder ? value(column, name) : Optional.empty();
      if (value.isPresent()) {
        search(folder + "/" + name, Stream.concat(values.stream(), value.stream()).toList());
      } else if (Uris.isVisible(name)) {
        stray(folder + "/" + name, column, isFolder);
      }
    }
  }

  private static Optional<String> value(TableColumn column, String folderName) {
    String[] parts = folderName.split("=", 2);
    return parts.length == 2 && PartitionNames.unescape(parts[0]).equalsIgnoreCase(column.name())
        ? PartitionSpec.canonical(column, PartitionNames.unescape(parts[1]))
        : Optional.empty();
  }

  private void stray(String path, TableColumn column, boolean isFolder) {
    String problem =
        "%s is not a folder named %s=<%s>".formatted(path, column.name(), column.type());
    if (isFolder
        && context.conf().get("hive.msck.path.validation", "throw").equalsIgnoreCase("throw")) {
      throw new SkepException(
          ErrorCode.BAD_DATA, problem + ". To pass over it, SET hive.msck.path.validation=skip");
    }
    context.warn(problem + ", and is in no partition.");
  }

  private boolean exists(String folder) throws IOException {
    return files.store(folder).follow(folder).isPresent();
  }

  private void report(String what, List<Partition> partitions) {
    if (!partitions.isEmpty()) {
      context.warn(
          what
              + ": "
              + partitions.stream()
                  .map(
                      partition ->
                          PartitionNames.name(table.partitionColumns(), partition.values()))
                  .toList());
    }
  }
}
