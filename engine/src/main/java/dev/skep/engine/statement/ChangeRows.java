package dev.skep.engine.statement;

import dev.skep.engine.bind.RowChangeBinder;
import dev.skep.engine.bind.RowChanges;
import dev.skep.engine.bind.RowChanges.Action;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.PartitionValues;
import dev.skep.engine.table.TableParts;
import dev.skep.engine.table.TableReader;
import dev.skep.model.ErrorCode;
import dev.skep.model.Privilege;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import dev.skep.rows.Batch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** UPDATE, DELETE and MERGE. The table's connector decides how the changes are stored. */
final class ChangeRows implements Planned {
  private final ASTNode tree;
  private final Workspace workspace;

  private final Set<String> changedFiles = new HashSet<>();
  private final Set<List<String>> changedPartitions = new HashSet<>();
  private long count;

  ChangeRows(ASTNode tree, Workspace workspace) {
    Ddl.requireDeveloper(workspace.context());
    this.tree = tree;
    this.workspace = workspace;
  }

  static boolean handles(ASTNode tree) {
    return Set.of(HiveParser.TOK_UPDATE_TABLE, HiveParser.TOK_DELETE_FROM, HiveParser.TOK_MERGE)
        .contains(tree.getType());
  }

  @Override
  public List<Step> steps() {
    RowChanges changes = bind();
    return List.of(
        new Step(
            "Change rows of " + changes.table().table().name(),
            workspace.planForFiles(changes.plan())));
  }

  @Override
  public void run(ResultSink sink) {
    var name = Names.table(RowChangeBinder.targetOf(tree), workspace.context().session());
    workspace.context().ask(new Request.TakeTurn(name, true, needs(tree)));
    RowChanges changes = bind();
    var into =
        Destination.IntoTable.of(
            new TableParts(workspace.context(), changes.table()), List.of(), false);
    if (changes.matchesOnce()) {
      workspace.read(changes.repeated(), ChangeRows::refuseRepeated);
    }
    workspace.read(changes.summary(), batch -> note(batch, changes.table()));
    if (count == 0) {
      workspace.execution().finish();
      sink.updateCount(0);
      return;
    }
    List<Change> stored =
        switch (into.usual().format()) {
          case WAREHOUSE, DECLARED -> rewrite(changes, into);
          // Removing no file still tells the connector that the new rows depend on the old.
          case ICEBERG ->
              Stream.concat(
                      Stream.of(new Change.RemoveFiles(name, 0, List.of(), List.of())),
                      rewrite(changes, into).stream())
                  .toList();
        };
    workspace.commit(stored);
    sink.updateCount(count);
    Compaction.after(stored, workspace);
  }

  /** Those of the statement, or of each WHEN clause of a MERGE. */
  private static List<Privilege> needs(ASTNode node) {
    return switch (node.getType()) {
      case HiveParser.TOK_UPDATE_TABLE, HiveParser.TOK_UPDATE -> List.of(Privilege.UPDATE);
      case HiveParser.TOK_DELETE_FROM, HiveParser.TOK_DELETE -> List.of(Privilege.DELETE);
      case HiveParser.TOK_NOT_MATCHED -> List.of(Privilege.INSERT);
      case HiveParser.TOK_MERGE, HiveParser.TOK_MATCHED ->
          Syntax.children(node).stream().flatMap(child -> needs(child).stream()).toList();
      default -> List.of();
    };
  }

  private RowChanges bind() {
    TableSnapshot table =
        TableLookup.table(workspace.context(), RowChangeBinder.targetOf(tree), "changing rows");
    return new RowChangeBinder(workspace.binder(), tree, table).bind();
  }

  private static void refuseRepeated(Batch rows) {
    if (rows.rowCount() > 0) {
      throw new SkepException(
          ErrorCode.BAD_DATA,
          "Cardinality Violation in Merge statement: %d rows of the source match one row of the target. Nothing was changed."
              .formatted(rows.getLong(2, 0)));
    }
  }

  private void note(Batch summary, TableSnapshot table) {
    for (int row = 0; row < summary.rowCount(); row++) {
      if (summary.getLong(0, row) == Action.NONE.ordinal()) {
        continue;
      }
      if (!summary.isNull(1, row)) {
        changedFiles.add(summary.getString(1, row));
      }
      count += summary.getLong(2, row);
      List<String> values = new ArrayList<>();
      for (int column = 3; column < summary.columnCount(); column++) {
        values.add(
            summary.isNull(column, row) ? Partition.NULL_VALUE : summary.getString(column, row));
      }
      changedPartitions.add(PartitionValues.written(table.table(), values));
    }
  }

  /** Writes anew the files that hold a changed row. */
  private List<Change> rewrite(RowChanges changes, Destination.IntoTable into) {
    List<Split> files =
        targetSplits(workspace.optimized(changes.plan()))
            .filter(split -> changedFiles.contains(TableFile.of(split).hadoopPath().toString()))
            .toList();
    if (files.size() != changedFiles.size()) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          "changing rows in a folder that several partitions of "
              + changes.table().table().name()
              + " share");
    }
    // An update may have moved a file's changed rows to another partition.
    files.forEach(
        file ->
            changedPartitions.add(
                PartitionValues.written(changes.table().table(), file.partition())));
    var rewrite = new FileRewrite(workspace, changes.table());
    List<Change> all = new ArrayList<>(rewrite.remove(files));
    all.addAll(rewrite.write(changes.rewritten(files), changedPartitions, into));
    return all;
  }

  /** Only the target's scan asks for positions. */
  private static Stream<Split> targetSplits(Plan plan) {
    return plan instanceof Plan.Scan scan && scan.byPosition().containsKey(TableReader.ROW_POSITION)
        ? scan.listed().stream()
        : plan instanceof Plan.Shared
            ? Stream.of()
            : plan.inputs().stream().flatMap(ChangeRows::targetSplits);
  }
}
