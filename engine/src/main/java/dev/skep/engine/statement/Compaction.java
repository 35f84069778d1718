package dev.skep.engine.statement;

import static dev.skep.engine.syntax.Syntax.child;
import static java.util.stream.Collectors.groupingBy;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.PartitionSpec;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.plan.Arrangement;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * Merges small files: for ALTER TABLE's COMPACT and CONCATENATE, and after a write to the
 * warehouse.
 */
record Compaction(ASTNode tree, Workspace workspace) implements Statement {
  static boolean handles(ASTNode tree) {
    return tree.getType() == HiveParser.TOK_ALTERTABLE
        && Syntax.find(
                tree,
                HiveParser.TOK_ALTERTABLE_COMPACT,
                HiveParser.TOK_ALTERTABLE_MERGEFILES,
                HiveParser.TOK_ALTERPARTITION_MERGEFILES)
            != null;
  }

  @Override
  public void run(ResultSink sink) {
    StatementContext context = workspace.context();
    Ddl.requireDeveloper(context);
    ASTNode compact = Syntax.find(tree, HiveParser.TOK_ALTERTABLE_COMPACT);
    if (compact != null) {
      check(compact);
    }
    try {
      context.ask(new Request.TakeTurn(Names.table(child(tree, 0), context.session()), true));
    } catch (SkepException e) {
      if (compact != null || e.code() != ErrorCode.UNSUPPORTED) {
        throw e;
      }
      context.warn("CONCATENATE left the files as they are. It would mean " + e.detail() + ".");
      return;
    }
    var parts =
        new TableParts(context, TableLookup.table(context, child(tree, 0), "merging files"));
    merge(
        workspace,
        parts,
        parts.splits(PartitionSpec.within(tree, parts.snapshot().table()).existing(parts)),
        SmallFiles::all);
  }

  /** The other clauses tune Hive's compactor. */
  private static void check(ASTNode compact) {
    String type = Names.string(child(compact, 0));
    if (!type.matches("(?i)major|minor|rebalance|smart_optimize")) {
      throw Syntax.invalid(
          compact,
          "Invalid compaction type '" + type + "', supported values are 'major' and 'minor'");
    }
    if (Syntax.find(compact, HiveParser.TOK_WHERE, HiveParser.TOK_ORDERBY) != null) {
      throw Syntax.unsupported("COMPACT with WHERE or ORDER BY");
    }
  }

  /**
   * Follows a statement's commit, as a commit of its own whose failure does not fail the statement.
   */
  static void after(List<Change> committed, Workspace finished) {
    Map<QualifiedName, Set<List<String>>> grown = new HashMap<>();
    for (Change change : committed) {
      if (change instanceof Change.WriteFiles write
          && !write.overwrite()
          && !write.files().isEmpty()) {
        grown.computeIfAbsent(write.table(), _ -> new LinkedHashSet<>()).add(write.partition());
      }
    }
    StatementContext context = finished.context();
    grown.forEach(
        (name, partitions) -> {
          try {
            if (context.ask(new Request.TakeTurn(name, false)).orElseThrow()) {
              var parts =
                  new TableParts(
                      context, context.ask(new Request.GetTable(name, true)).orElseThrow());
              merge(
                  finished.another(),
                  parts,
                  parts.splits(List.copyOf(partitions), Domain.ALL),
                  SmallFiles::newest);
            }
          } catch (RuntimeException thrown) {
            SkepException e = SkepException.from(thrown);
            if (e.code() != ErrorCode.CONFLICT) {
              context.warn(
                  "The rows were written, but the small files of "
                      + name
                      + " could not be merged: "
                      + e.detail());
            }
          }
        });
  }

  private static void merge(
      Workspace workspace,
      TableParts parts,
      List<Split> files,
      Function<List<Split>, List<List<Split>>> choice) {
    TableSnapshot table = parts.snapshot();
    List<Change> changes = new ArrayList<>();
    for (List<Split> partition : files.stream().collect(groupingBy(Split::partition)).values()) {
      for (List<Split> group : choice.apply(partition)) {
        Plan rows = workspace.binder().rows(table, group);
        List<String> values = group.getFirst().partition();
        Plan data =
            Plans.select(rows, rows.columns().subList(0, rows.columns().size() - values.size()));
        var inOrder =
            new PhysicalPlan(
                workspace.planForFiles(data).root(),
                new Arrangement(Arrangement.Distribution.ONE_STREAM, true));
        changes.addAll(new FileRewrite(workspace, table).remove(group));
        // A group is too small to be worth a cluster, whose tasks would each write a file.
        changes.addAll(
            workspace
                .local()
                .write(inOrder, Destination.IntoTable.of(parts, values, false))
                .changes());
      }
    }
    if (!changes.isEmpty()) {
      workspace.commit(changes);
    }
  }
}
