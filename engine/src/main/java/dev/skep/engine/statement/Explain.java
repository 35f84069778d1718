package dev.skep.engine.statement;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.render.PlanText;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ResultColumn;
import dev.skep.model.TableColumn;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** EXPLAIN of a query, an INSERT or a CREATE TABLE AS. */
final class Explain implements Statement {
  private final ASTNode tree;
  private final Workspace workspace;
  private final boolean analyzes;

  Explain(ASTNode tree, Workspace workspace) {
    this.tree = tree;
    this.workspace = workspace;
    analyzes =
        Syntax.childrenFrom(tree, 1).stream()
            .anyMatch(option -> option.getType() == HiveParser.KW_ANALYZE);
    for (ASTNode option : Syntax.childrenFrom(tree, 1)) {
      if (option.getType() != HiveParser.KW_EXTENDED && option.getType() != HiveParser.KW_ANALYZE) {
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
    PlanText text = new PlanText(workspace.context().conf(), this::columnNames);
    List<Planned.Step> steps = explained().steps();
    for (Planned.Step step : steps) {
      lines.column(0).addString(step.destination());
      text.lines(step.plan()).forEach(line -> lines.column(0).addString("  " + line));
    }
    if (analyzes) {
      Analysis.run(steps, workspace).forEach(lines.column(0)::addString);
    }
    sink.columns(describe());
    sink.rows(lines.build());
  }

  private Planned explained() {
    ASTNode statement = Syntax.child(tree, 0);
    if (statement.getType() == HiveParser.TOK_QUERY) {
      return Insert.writes(statement)
          ? new Insert(statement, workspace)
          : new Query(statement, workspace);
    }
    if (statement.getType() == HiveParser.TOK_CREATETABLE && !Ddl.handles(statement)) {
      return new CreateTableAs(statement, workspace);
    }
    throw Syntax.unsupported("EXPLAIN of a statement that runs no query");
  }

  private List<String> columnNames(Plan.Scan scan) {
    return workspace.binder().allColumns(scan.table().table()).stream()
        .map(TableColumn::name)
        .toList();
  }
}
