package dev.skep.engine.statement;

import static dev.skep.engine.syntax.Syntax.child;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.engine.table.Written;
import dev.skep.model.Domain;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.runtime.CommonToken;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * CREATE and ALTER MATERIALIZED VIEW. Such a view is a table that remembers its query. No other
 * query is rewritten to read it, so the clauses that only tune that have no effect.
 */
final class MaterializedViews {
  private final Syntax syntax;
  private final ASTNode tree;
  private final Workspace workspace;

  MaterializedViews(Syntax syntax, Workspace workspace) {
    Ddl.requireDeveloper(workspace.context());
    this.syntax = syntax;
    this.workspace = workspace;
    tree = syntax.tree();
  }

  void create(ResultSink sink) {
    QualifiedName name = Names.table(child(tree, 0), workspace.context().session());
    String text = workspace.binder().view(name, Syntax.children(tree).getLast(), syntax).text();
    ASTNode table = node(HiveParser.TOK_CREATETABLE, List.of());
    for (ASTNode clause : Syntax.children(tree)) {
      switch (clause.getType()) {
        case HiveParser.TOK_REWRITE_DISABLED,
            HiveParser.TOK_VIEWCLUSTERCOLS,
            HiveParser.TOK_VIEWDISTRIBUTECOLS,
            HiveParser.TOK_VIEWSORTCOLS -> {}
        case HiveParser.TOK_VIEWPARTCOLS ->
            table.addChild(
                node(HiveParser.TOK_TABLEPARTCOLNAMES, Syntax.children(child(clause, 0))));
        default -> table.addChild(clause);
      }
    }
    new CreateTableAs(table, workspace, Map.of(Table.MATERIALIZED_QUERY, text)).run(sink);
  }

  private static ASTNode node(int type, List<ASTNode> children) {
    ASTNode node = new ASTNode(new CommonToken(type, ""));
    node.addChildren(children);
    return node;
  }

  /** Replaces all rows in one commit, and drops the partitions that have none left. */
  void rebuild(ResultSink sink) {
    TableSnapshot snapshot = existing();
    Table view = snapshot.table();
    var parts = new TableParts(workspace.context(), snapshot);
    PhysicalPlan rows =
        CreateTableAs.rows(view, workspace.binder().materializedQuery(view), workspace);
    Written written =
        workspace.runner().write(rows, Destination.IntoTable.of(parts, List.of(), true));
    Set<List<String>> filled = new HashSet<>(Set.of(List.of()));
    for (Change change : written.changes()) {
      if (change instanceof Change.WriteFiles files) {
        filled.add(files.partition());
      } else if (change instanceof Change.WriteFolder folder) {
        filled.add(folder.partition());
      }
    }
    List<Change> changes = new ArrayList<>(written.changes());
    for (Partition old : parts.partitions(Domain.ALL)) {
      if (!filled.contains(old.values())) {
        changes.add(new Change.DropPartition(view.name(), snapshot.revision(), old.values()));
      }
    }
    workspace.commit(changes);
    sink.updateCount(written.rows());
  }

  void switchRewriting() {
    Table view = existing().table();
    if (Syntax.has(tree, HiveParser.TOK_REWRITE_ENABLED)) {
      workspace.context().warn("Only the queries that name " + view.name() + " will read it.");
    }
  }

  private TableSnapshot existing() {
    TableSnapshot snapshot = TableLookup.tableOrView(workspace.context(), child(tree, 0));
    if (snapshot.table().materializedQuery() == null) {
      throw Syntax.invalid(snapshot.table().name() + " is no materialized view");
    }
    return snapshot;
  }
}
