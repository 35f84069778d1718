package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** Asks the daemon for what a statement names, and fails in Hive's words if it is not there. */
public final class TableLookup {
  private TableLookup() {}

  public static Database database(StatementContext context, String name) {
    return context
        .ask(new Request.GetDatabase(name))
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.DATABASE_NOT_FOUND, "Database does not exist: " + name));
  }

  /** The table or view that a TOK_TABNAME names. */
  public static TableSnapshot tableOrView(StatementContext context, ASTNode nameTree) {
    QualifiedName name = Names.table(nameTree, context.session());
    return context
        .ask(new Request.GetTable(name, true))
        .orElseThrow(() -> new SkepException(ErrorCode.TABLE_NOT_FOUND, "Table not found " + name));
  }

  /** The table that a TOK_TABNAME names, for a statement that cannot work on a view. */
  public static TableSnapshot table(StatementContext context, ASTNode nameTree, String statement) {
    TableSnapshot snapshot = tableOrView(context, nameTree);
    requireTable(snapshot.table(), statement);
    return snapshot;
  }

  static void requireTable(Table table, String statement) {
    if (!noun(table).equals("table")) {
      throw Syntax.invalid(
          "%s is a %s, and %s needs a table".formatted(table.name(), noun(table), statement));
    }
  }

  static String noun(Table table) {
    return table.kind() == Table.Kind.VIRTUAL_VIEW
        ? "view"
        : table.materializedQuery() == null ? "table" : "materialized view";
  }

  /** The absolute URI of a path that the statement names, if the user may name it. */
  public static String location(StatementContext context, ASTNode literal) {
    return location(context, Names.string(literal));
  }

  public static String location(StatementContext context, String path) {
    return context.ask(new Request.CheckPath(path, false)).orElseThrow();
  }
}
