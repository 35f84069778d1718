package dev.skep.engine.ddl;

import dev.skep.engine.StatementContext;
import dev.skep.engine.ddl.check.LoadCheck;
import dev.skep.engine.table.FileSystems;
import dev.skep.engine.table.TableFile;
import dev.skep.engine.table.TableFormat;
import dev.skep.engine.table.TableReader;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Table;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** LOAD DATA: copies files to a stage, and checks the copies, which no one else can change. */
final class LoadData {
  private final StatementContext context;
  private final ASTNode tree;
  private final TableSnapshot snapshot;
  private final Table table;
  private final LoadCheck check;
  private final FileSystems files;

  LoadData(StatementContext context, TableReader reader, ASTNode tree) {
    this.context = context;
    this.tree = tree;
    this.snapshot = TableLookup.table(context, Trees.child(Trees.child(tree, 1), 0), "LOAD DATA");
    this.table = snapshot.table();
    this.check = new LoadCheck(context, reader, table);
    this.files = new FileSystems(context);
  }

  List<Change> changes() {
    if (Trees.has(tree, HiveParser.TOK_INPUTFORMAT)) {
      throw Trees.unsupported(
          "LOAD DATA with INPUTFORMAT and SERDE. Load into a table of that format, and INSERT from it");
    }
    PartitionSpec spec = PartitionSpec.within(Trees.child(tree, 1), table);
    if (!spec.isComplete()) {
      throw Trees.unsupported(
          "LOAD DATA into a partitioned table without a value for each partition column. "
              + "Add PARTITION (column=value), or load into a table that is not partitioned and INSERT from it");
    }
    boolean local = Trees.has(tree, HiveParser.KW_LOCAL);
    List<TableFile> sources =
        new LoadSources(context, files).find(Names.string(Trees.child(tree, 0)), local);
    List<Change> changes =
        write(sources, spec.completeValues(), Trees.has(tree, HiveParser.KW_OVERWRITE));
    if (!local) {
      sources.forEach(source -> changes.add(new Change.RemoveSource(source.location())));
    }
    return changes;
  }

  private List<Change> write(List<TableFile> sources, List<String> values, boolean overwrite) {
    String folder = folder(values);
    String root = table.location();
    // A stage in a new partition's own folder would leave that folder behind if the load failed.
    String stage =
        context
            .ask(
                new Request.Stage(
                    folder != null && root != null && folder.startsWith(root + "/")
                        ? root
                        : folder))
            .orElseThrow();
    LoadCopier copier =
        new LoadCopier(context, files, TableFormat.of(table), stage, folder != null);
    List<DataFile> copies = new ArrayList<>();
    for (TableFile source : sources) {
      if (source.size() > 0) {
        TableFile copy = copier.copy(source);
        check.check(copy, source.location());
        copies.add(new DataFile(copy.location(), copy.size(), List.of()));
      }
    }
    List<Change> changes = new ArrayList<>();
    if (folder == null) {
      changes.add(
          new Change.WriteFiles(table.name(), snapshot.revision(), values, copies, overwrite));
    } else {
      changes.add(new Change.PublishFolder(stage, folder, overwrite));
      changes.add(
          new Change.AddPartition(table.name(), new Partition(values, folder, List.of()), true));
    }
    return changes;
  }

  private @Nullable String folder(List<String> values) {
    for (Partition partition : snapshot.partitions()) {
      if (partition.values().equals(values)) {
        return partition.location();
      }
    }
    return AlterPartitions.defaultFolder(table, values);
  }
}
