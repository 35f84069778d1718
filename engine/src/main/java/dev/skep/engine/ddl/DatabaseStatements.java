package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.Database;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.wire.Request;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** CREATE, ALTER and DROP DATABASE. */
final class DatabaseStatements {
  private DatabaseStatements() {}

  static List<Change> create(StatementContext context, ASTNode tree) {
    String name = name(tree);
    Names.checkNew(name);
    Database.refuseBuiltins(name);
    String comment = "";
    String location = null;
    Map<String, String> properties = Map.of();
    for (ASTNode clause : Syntax.childrenFrom(tree, 1)) {
      switch (clause.getType()) {
        case HiveParser.TOK_IFNOTEXISTS -> {}
        case HiveParser.TOK_DATABASECOMMENT -> comment = Names.string(Syntax.child(clause, 0));
        case HiveParser.TOK_DATABASELOCATION ->
            location = TableLookup.location(context, Syntax.child(clause, 0));
        case HiveParser.TOK_PROPERTIES -> properties = Names.properties(clause);
        case HiveParser.TOK_DATABASE_MANAGEDLOCATION -> throw managedLocation();
        default -> throw Syntax.unsupported(clause);
      }
    }
    return List.of(
        new Change.CreateDatabase(
            new Database(name, comment, context.session().user(), properties, location),
            Syntax.has(tree, HiveParser.TOK_IFNOTEXISTS)));
  }

  static List<Change> alter(StatementContext context, ASTNode tree) {
    Database old = TableLookup.database(context, name(tree));
    ASTNode argument = Syntax.child(tree, 1);
    String owner = old.owner();
    String location = old.location();
    Map<String, String> properties = new TreeMap<>(old.properties());
    switch (tree.getType()) {
      case HiveParser.TOK_ALTERDATABASE_PROPERTIES -> properties.putAll(Names.properties(argument));
      case HiveParser.TOK_ALTERDATABASE_OWNER -> owner = Names.user(argument);
      case HiveParser.TOK_ALTERDATABASE_LOCATION ->
          location = TableLookup.location(context, argument);
      default -> throw managedLocation();
    }
    return List.of(
        new Change.AlterDatabase(
            new Database(old.name(), old.comment(), owner, properties, location)));
  }

  static List<Change> drop(StatementContext context, ASTNode tree) {
    String name = name(tree);
    if (!Syntax.has(tree, HiveParser.TOK_IFEXISTS)) {
      TableLookup.database(context, name);
    } else if (context.ask(new Request.GetDatabase(name)).isEmpty()) {
      return List.of();
    }
    return List.of(new Change.DropDatabase(name, Syntax.has(tree, HiveParser.TOK_CASCADE)));
  }

  private static String name(ASTNode tree) {
    ASTNode name = Syntax.child(tree, 0);
    if (name.getChildCount() > 1) {
      throw Syntax.unsupported("catalogs");
    }
    return Names.identifier(name.getChildCount() == 1 ? Syntax.child(name, 0) : name);
  }

  private static SkepException managedLocation() {
    return Syntax.unsupported("MANAGEDLOCATION. Managed tables are kept in the server's warehouse");
  }
}
