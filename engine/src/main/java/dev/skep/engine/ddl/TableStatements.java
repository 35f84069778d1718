package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableParts;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** DROP, TRUNCATE and ANALYZE. */
public final class TableStatements {
  private TableStatements() {}

  static List<Change> drop(StatementContext context, ASTNode tree) {
    ASTNode name = Syntax.child(tree, 0);
    boolean ifExists = Syntax.has(tree, HiveParser.TOK_IFEXISTS);
    String named =
        switch (tree.getType()) {
          case HiveParser.TOK_DROPVIEW -> "view";
          case HiveParser.TOK_DROP_MATERIALIZED_VIEW -> "materialized view";
          default -> "table";
        };
    Optional<TableSnapshot> found =
        mayBeMissing(context, ifExists)
            ? context.ask(new Request.GetTable(Names.table(name, context.session()), true))
            : Optional.of(TableLookup.tableOrView(context, name));
    if (found.isEmpty()) {
      return List.of();
    }
    Table table = found.get().table();
    String actual = TableLookup.noun(table);
    if (!actual.equals(named)) {
      if (ifExists) {
        // Tools that do not know which they face send each statement.
        return List.of();
      }
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Cannot drop a %s with DROP %s"
              .formatted(
                  actual.equals("table") ? "base table" : actual, named.toUpperCase(Locale.ROOT)));
    }

    return List.of(new Change.DropTable(table.name(), found.get().revision()));
  }

  static boolean mayBeMissing(StatementContext context, boolean ifExists) {
    return ifExists || context.conf().getBoolean("hive.exec.drop.ignorenonexistent", true);
  }

  static List<Change> truncate(StatementContext context, ASTNode tree) {
    TableSnapshot snapshot =
        TableLookup.table(context, Syntax.child(Syntax.child(tree, 0), 0), "TRUNCATE");
    QualifiedName name = snapshot.table().name();
    return toTruncate(new TableParts(context, snapshot), tree).stream()
        .<Change>map(
            partition -> new Change.Truncate(name, snapshot.revision(), partition.values()))
        .toList();
  }

  /** The partitions that a TRUNCATE names, if it may change their files. */
  public static List<Partition> toTruncate(TableParts parts, ASTNode tree) {
    Table table = parts.snapshot().table();
    if (table.isIceberg() && Syntax.has(tree, HiveParser.TOK_TABCOLNAME)) {
      throw Syntax.unsupported("TRUNCATE COLUMNS of an Iceberg table. Use UPDATE");
    }
    if (!table.ownsFiles() && !table.isIceberg() && !Syntax.has(tree, HiveParser.TOK_FORCE)) {
      throw new SkepException(
          ErrorCode.TRUNCATE_EXTERNAL,
          "Cannot truncate non-managed table "
              + table.name()
              + ". To delete its files, add FORCE.");
    }
    return PartitionSpec.within(Syntax.child(tree, 0), table).existing(parts);
  }

  /** Scripts analyze what they have loaded, so this succeeds if all that it names exists. */
  static List<Change> analyze(StatementContext context, ASTNode tree) {
    ASTNode target = Syntax.child(tree, 0);
    TableSnapshot snapshot = TableLookup.tableOrView(context, Syntax.child(target, 0));
    if (snapshot.table().materializedQuery() == null) {
      TableLookup.requireTable(snapshot.table(), "ANALYZE");
    }
    PartitionSpec.within(target, snapshot.table()).existing(new TableParts(context, snapshot));
    Syntax.optional(tree, HiveParser.TOK_TABCOLNAME)
        .ifPresent(names -> TableRules.requireColumns(snapshot.table(), Names.identifiers(names)));
    context.warn(
        "ANALYZE had nothing to do: queries are planned from the files, and no statistics are kept.");
    return List.of();
  }
}
