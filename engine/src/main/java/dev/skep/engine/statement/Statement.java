package dev.skep.engine.statement;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ResultColumn;
import dev.skep.protocol.table.Change;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** A parsed statement that the worker can run. */
public interface Statement {
  /** The columns of its result, found without running it. Empty if it has no result. */
  default List<ResultColumn> describe() {
    return List.of();
  }

  void run(ResultSink sink);

  static Statement of(Syntax syntax, Workspace workspace) {
    ASTNode tree = syntax.tree();
    if (Compaction.handles(tree)) {
      return new Compaction(tree, workspace);
    }
    if (DbtRename.handles(tree)) {
      return new DbtRename(tree, workspace);
    }
    if (Ddl.handles(tree)) {
      return _ -> workspace.runDdl(tree);
    }
    if (ChangeRows.handles(tree)) {
      return new ChangeRows(tree, workspace);
    }
    return switch (tree.getType()) {
      case HiveParser.TOK_QUERY ->
          Insert.writes(tree) ? new Insert(tree, workspace) : new Query(tree, workspace);
      case HiveParser.TOK_CREATETABLE -> new CreateTableAs(tree, workspace);
      case HiveParser.TOK_CREATEVIEW -> _ -> new ViewStatements(syntax, workspace).create();
      case HiveParser.TOK_ALTERVIEW -> _ -> new ViewStatements(syntax, workspace).alter();
      case HiveParser.TOK_EXPORT -> new Export(tree, workspace);
      case HiveParser.TOK_IMPORT -> new Import(tree, workspace);
      case HiveParser.TOK_CREATE_MATERIALIZED_VIEW ->
          new MaterializedViews(syntax, workspace)::create;
      case HiveParser.TOK_ALTER_MATERIALIZED_VIEW_REBUILD ->
          new MaterializedViews(syntax, workspace)::rebuild;
      case HiveParser.TOK_ALTER_MATERIALIZED_VIEW_REWRITE ->
          _ -> new MaterializedViews(syntax, workspace).switchRewriting();
      case HiveParser.TOK_TRUNCATETABLE -> new TruncateColumns(tree, workspace);
      case Syntax.COMPARE_FUNCTIONS -> new Comparison(tree, workspace);
      case HiveParser.TOK_EXPLAIN -> new Explain(tree, workspace);
      case HiveParser.TOK_CREATEMACRO ->
          _ -> {
            String name = workspace.binder().checkMacro(tree);
            workspace.commit(List.of(new Change.CreateMacro(name, syntax.text())));
          };
      default -> throw Syntax.unsupported(syntax.leadingKeywords());
    };
  }
}
