package dev.skep.engine.statement;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.physical.PlanText;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ResultColumn;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** EXPLAIN of a query, or of a statement that writes the rows of one. */
final class Explain implements Statement {
  private static final Set<Integer> OPTIONS =
      Set.of(HiveParser.KW_EXTENDED, HiveParser.KW_ANALYZE, HiveParser.KW_DEPENDENCY);

  private final ASTNode tree;
  private final Workspace workspace;
  private final boolean analyzes;
  private final boolean listsDependencies;

  Explain(ASTNode tree, Workspace workspace) {
    this.tree = tree;
    this.workspace = workspace;
    analyzes = Syntax.has(tree, HiveParser.KW_ANALYZE);
    listsDependencies = Syntax.has(tree, HiveParser.KW_DEPENDENCY);
    for (ASTNode option : Syntax.childrenFrom(tree, 1)) {
      if (!OPTIONS.contains(option.getType())) {
        throw Syntax.unsupported("EXPLAIN " + option.getText().toUpperCase(Locale.ROOT));
      }
    }
  }

  @Override
  public List<ResultColumn> describe() {
    return List.of(new ResultColumn("Explain", "string"));
  }

  @Override
  public void run(ResultSink sink) {
    BatchBuilder lines = new BatchBuilder(List.of(Encoding.BYTES));
    List<Planned.Step> steps = explained().steps();
    (listsDependencies ? List.of(new Dependencies(workspace).of(steps)) : plans(steps))
        .forEach(lines.column(0)::addString);
    sink.columns(describe());
    sink.rows(lines.build());
  }

  private List<String> plans(List<Planned.Step> steps) {
    PlanText text =
        new PlanText(
            workspace.placement(), scan -> workspace.binder().allColumns(scan.table().table()));
    List<String> lines = new ArrayList<>();
    for (Planned.Step step : steps) {
      lines.add(step.destination());
      text.lines(step.plan().root()).forEach(line -> lines.add("  " + line));
    }
    if (analyzes) {
      lines.addAll(Analysis.run(steps, workspace));
    }
    return lines;
  }

  private Planned explained() {
    ASTNode statement = Syntax.child(tree, 0);
    if (statement.getType() == HiveParser.TOK_QUERY) {
      return Insert.writes(statement)
          ? new Insert(statement, workspace)
          : new Query(statement, workspace);
    }
    if (ChangeRows.handles(statement)) {
      return new ChangeRows(statement, workspace);
    }
    if (statement.getType() == HiveParser.TOK_CREATETABLE && !Ddl.handles(statement)) {
      return new CreateTableAs(statement, workspace);
    }
    throw Syntax.unsupported("EXPLAIN of a statement that runs no query");
  }
}
