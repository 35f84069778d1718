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
    if (snapshot.table().kind() == Table.Kind.VIRTUAL_VIEW) {
      throw Syntax.invalid(
          snapshot.table().name() + " is a view, and " + statement + " needs a table");
    }
    return snapshot;
  }

  /** The absolute URI of a path that the statement names, if the user may name it. */
  static String location(StatementContext context, ASTNode literal) {
    return location(context, Names.string(literal));
  }

  static String location(StatementContext context, String path) {
    return context.ask(new Request.CheckPath(path, false)).orElseThrow();
  }
}
