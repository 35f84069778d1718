package dev.skep.engine.statement;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.find;

import dev.skep.engine.bind.Binder;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** CREATE VIEW and ALTER VIEW AS. */
final class ViewStatements {
  private final Syntax syntax;
  private final ASTNode tree;
  private final Workspace workspace;
  private final QualifiedName name;

  ViewStatements(Syntax syntax, Workspace workspace) {
    Ddl.requireDeveloper(workspace.context());
    this.syntax = syntax;
    this.workspace = workspace;
    tree = syntax.tree();
    name = Names.table(child(tree, 0), workspace.context().session());
  }

  void create() {
    Names.checkNew(name.name());

    Map<String, String> properties = new TreeMap<>();
    if (find(tree, HiveParser.TOK_TABLEPROPERTIES) instanceof ASTNode given) {
      properties.putAll(Names.properties(given));
    }
    if (find(tree, HiveParser.TOK_TABLECOMMENT) instanceof ASTNode comment) {
      properties.put(Table.COMMENT, Names.string(child(comment, 0)));
    }
    Table view =
        view(
            Syntax.children(tree).getLast(), properties, Syntax.has(tree, HiveParser.KW_TEMPORARY));
    if (find(tree, HiveParser.TOK_VIEWPARTCOLS) instanceof ASTNode keys) {
      view = partitioned(view, Names.identifiers(child(keys, 0)));
    }
    boolean ifNotExists = find(tree, HiveParser.TOK_IFNOTEXISTS) != null;
    boolean replace = find(tree, HiveParser.TOK_ORREPLACE) != null;
    if (ifNotExists && replace) {
      throw Syntax.invalid(tree, "Can't combine IF NOT EXISTS and OR REPLACE.");
    }
    workspace.commit(List.of(new Change.CreateTable(view, ifNotExists, replace)));
  }

  void alter() {
    TableSnapshot existing = TableLookup.tableOrView(workspace.context(), child(tree, 0));
    if (existing.table().viewText() == null) {
      throw Syntax.invalid(tree, name + " is a table, and ALTER VIEW needs a view");
    }
    Table view =
        view(child(child(tree, 1), 0), existing.table().properties(), existing.table().temporary());
    view =
        partitioned(
            view, existing.table().partitionColumns().stream().map(TableColumn::name).toList());
    workspace.commit(List.of(new Change.CreateTable(view, false, true)));
  }

  /** As in Hive, a view's partitions are only recorded, and do not change what it reads. */
  private Table partitioned(Table view, List<String> keys) {
    List<TableColumn> columns = view.columns();
    int width = columns.size() - keys.size();
    if (width < 1 || !columns.stream().skip(width).map(TableColumn::name).toList().equals(keys)) {
      throw Syntax.invalid(
          tree,
          "Rightmost columns in view output do not match PARTITIONED ON clause, or no other column is left");
    }
    return view.edited(
        draft -> {
          draft.columns = columns.subList(0, width);
          draft.partitionColumns = columns.subList(width, columns.size());
        });
  }

  private Table view(ASTNode query, Map<String, String> properties, boolean temporary) {
    Binder.View bound = workspace.binder().view(name, query, syntax);
    List<TableColumn> columns = new ArrayList<>(bound.query().asColumns());
    if (find(tree, HiveParser.TOK_TABCOLNAME) instanceof ASTNode list) {
      if (list.getChildCount() != columns.size()) {
        throw Syntax.invalid(
            list,
            "The number of columns produced by the SELECT clause does not match the number of column names specified by CREATE VIEW");
      }
      for (int i = 0; i < columns.size(); i++) {
        ASTNode column = child(list, i);
        String comment = column.getChildCount() > 2 ? Names.string(child(column, 2)) : "";
        columns.set(
            i, new TableColumn(Names.identifier(child(column, 0)), columns.get(i).type(), comment));
      }
    }
    Map<String, String> recorded = new TreeMap<>(properties);
    recorded.compute(
        Table.NAMES_COLUMNS,
        (_, _) -> find(tree, HiveParser.TOK_TABCOLNAME) == null ? null : "true");
    Set<String> names = new HashSet<>();
    for (TableColumn column : columns) {
      if (!names.add(column.name())) {
        throw Syntax.invalid(query, "Duplicate column name: " + column.name());
      }
    }
    return new Table(
        name,
        Table.Kind.VIRTUAL_VIEW,
        temporary,
        columns,
        List.of(),
        StorageClauses.TEXT,
        recorded,
        null,
        bound.text());
  }
}
