package dev.skep.engine.statement;

import dev.skep.engine.bind.Binder;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.PartitionSpec;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.engine.table.Written;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.FolderStore;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/**
 * EXPORT TABLE: writes a table's rows in its declared format, and its description, as Hive does.
 */
record Export(ASTNode tree, Workspace workspace) implements Statement {
  @Override
  public void run(ResultSink sink) {
    StatementContext context = workspace.context();
    Ddl.requireDeveloper(context);
    if (tree.getChildCount() > 2) {
      throw Syntax.unsupported("EXPORT FOR REPLICATION");
    }
    ASTNode source = Syntax.child(tree, 0);
    TableSnapshot snapshot = TableLookup.table(context, Syntax.child(source, 0), "EXPORT");
    var parts = new TableParts(context, snapshot);
    List<String> leading = PartitionSpec.within(source, snapshot.table()).staticValues();
    List<Partition> partitions = parts.partitions(leading);
    if (partitions.isEmpty() && !leading.isEmpty()) {
      throw new SkepException(
          ErrorCode.PARTITION_NOT_FOUND,
          "Partition not found "
              + PartitionNames.name(snapshot.table().partitionColumns(), leading));
    }
    String folder = TableLookup.location(context, Syntax.child(tree, 1));
    try {
      FolderStore store = new FileSystems(context).store(folder);
      if (!store.list(folder).isEmpty()) {
        throw Syntax.invalid("Invalid path: the target " + folder + " is not an empty directory");
      }
      List<Change> changes = rows(snapshot, parts.splits(partitions), folder);
      changes.add(description(snapshot.table(), partitions, store, folder));
      workspace.commit(changes);
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot export to " + folder + ": " + Failures.reason(e), e);
    }
    if (snapshot.table().buckets() != null) {
      context.warn("The export has no CLUSTERED BY, because its files are not split into buckets.");
    }
  }

  private List<Change> rows(TableSnapshot snapshot, List<Split> splits, String folder) {
    Binder binder = workspace.binder();
    var place = new WriteTarget.Place(folder, WriteTarget.Format.DECLARED);
    Written written =
        workspace
            .runner()
            .write(
                workspace.planForFiles(binder.rows(snapshot, splits)),
                new Destination.IntoTable(snapshot, List.of(), false, place, Map.of()));
    List<Change> changes = new ArrayList<>();
    for (Change change : written.changes()) {
      var files = (Change.WriteFolder) change;
      changes.add(
          new Change.PublishFolder(
              files.staged(), data(folder, snapshot.table(), files.partition()), false));
    }
    return changes;
  }

  /** With a folder for each partition, since Hive wants one even where there are no rows. */
  private Change description(
      Table table, List<Partition> partitions, FolderStore store, String folder)
      throws IOException {
    String stage = workspace.context().ask(new Request.Stage(folder)).orElseThrow();
    List<ExportedTable.Part> parts = new ArrayList<>();
    for (Partition partition : partitions) {
      store.makeFolder(data(stage, table, partition.values()));
      if (!partition.values().isEmpty()) {
        parts.add(new ExportedTable.Part(partition.values(), table.columns(), table.storage()));
      }
    }
    try (OutputStream out = store.create(Uris.child(stage, ExportedTable.FILE))) {
      new ExportedTable(table, parts).write(out, ExportedTable.location(folder, table));
    }
    return new Change.PublishFolder(stage, folder, false);
  }

  private static String data(String root, Table table, List<String> values) {
    return PartitionNames.folder(
        ExportedTable.location(root, table), table.partitionColumns(), values);
  }
}
