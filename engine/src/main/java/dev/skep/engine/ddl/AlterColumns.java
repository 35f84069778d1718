package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.syntax.TypeTrees;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.ColumnType;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * ADD, CHANGE, REPLACE and DROP COLUMNS. No file is rewritten, so a change is refused if a column
 * would get another's values, or lose its own.
 */
final class AlterColumns {
  private final StatementContext context;
  private final TableSnapshot snapshot;
  private final Table table;
  private final boolean byName;
  private final Map<String, String> renamed = new HashMap<>();

  AlterColumns(StatementContext context, TableSnapshot snapshot) {
    this.context = context;
    this.snapshot = snapshot;
    this.table = snapshot.table();
    this.byName = TableFormat.of(table).matchesByName();
  }

  /** New names by old ones, once {@link #altered} has run. */
  Map<String, String> renamed() {
    return renamed;
  }

  Table altered(ASTNode clause) {
    List<TableColumn> columns = new ArrayList<>(table.columns());
    ASTNode declarations = Syntax.optional(clause, HiveParser.TOK_TABCOLLIST).orElse(clause);
    List<String> constrained = List.of();
    switch (clause.getType()) {
      case HiveParser.TOK_ALTERTABLE_ADDCOLS -> columns.addAll(TypeTrees.columns(declarations));
      case HiveParser.TOK_ALTERTABLE_REPLACECOLS ->
          replace(columns, TypeTrees.columns(declarations));
      case HiveParser.TOK_ALTERTABLE_RENAMECOL -> constrained = List.of(change(columns, clause));
      default -> drop(columns, clause);
    }
    checkFiles(columns);
    var constraints = Declarations.constraints(context, declarations, constrained);
    return Declarations.follow(table, renamed)
        .edited(
            draft -> {
              draft.columns = columns;
              draft.constraints.removeIf(
                  old ->
                      old.columns().stream()
                          .anyMatch(
                              name ->
                                  indexOf(columns, name) < 0
                                      && indexOf(draft.partitionColumns, name) < 0));
              Declarations.add(constraints, draft);
            });
  }

  private void replace(List<TableColumn> columns, List<TableColumn> replacements) {
    for (int i = 0; !byName && i < Math.min(columns.size(), replacements.size()); i++) {
      String old = columns.get(i).name();
      String name = replacements.get(i).name();
      if (indexOf(replacements, old) < 0 && indexOf(columns, name) < 0) {
        renamed.put(old, name);
      }
    }
    columns.clear();
    columns.addAll(replacements);
  }

  private String change(List<TableColumn> columns, ASTNode clause) {
    int position = position(columns, Syntax.child(clause, 0));
    TableColumn old = columns.remove(position);
    TableColumn changed =
        new TableColumn(
            Names.identifier(Syntax.child(clause, 1)),
            TypeTrees.declared(Syntax.child(clause, 2)),
            Syntax.optional(clause, HiveParser.StringLiteral)
                .map(Names::string)
                .orElse(old.comment()));
    columns.add(
        Syntax.optional(clause, HiveParser.TOK_ALTERTABLE_CHANGECOL_AFTER_POSITION)
            .map(after -> position(columns, Syntax.child(after, 0)) + 1)
            .orElse(Syntax.has(clause, HiveParser.KW_FIRST) ? 0 : position),
        changed);
    if (!old.name().equals(changed.name())) {
      renamed.put(old.name(), changed.name());
    }
    return changed.name();
  }

  private static void drop(List<TableColumn> columns, ASTNode clause) {
    boolean ifExists = Syntax.has(clause, HiveParser.TOK_IFEXISTS);
    ASTNode name = Syntax.child(clause, ifExists ? 1 : 0);
    if (!ifExists || indexOf(columns, Names.identifier(name)) >= 0) {
      columns.remove(position(columns, name));
    }
  }

  private void checkFiles(List<TableColumn> columns) {
    StoredFiles files = new StoredFiles(context, snapshot);
    for (int i = 0; i < table.columns().size(); i++) {
      TableColumn old = table.columns().get(i);
      int named = indexOf(columns, renamed.getOrDefault(old.name(), old.name()));
      if (!byName && named >= 0 && named != i && files.any()) {
        throw refusal("its files are read by position, so column " + old.name() + " cannot move");
      }
      if (byName && renamed.containsKey(old.name()) && files.anyInDeclaredFormat()) {
        throw refusal("its files are read by name, so column " + old.name() + " would become NULL");
      }
      int reading = byName ? named : i;
      if (reading >= 0
          && reading < columns.size()
          && !isCompatible(old, columns.get(reading))
          && files.any()) {
        throw Syntax.invalid(
            "The following columns have types incompatible with the existing columns in their respective positions: %s (%s to %s)"
                .formatted(columns.get(reading).name(), old.type(), columns.get(reading).type()));
      }
    }
  }

  private boolean isCompatible(TableColumn old, TableColumn changed) {
    return ColumnType.areColTypesCompatible(
            Types.of(old.type()).getTypeName(), Types.of(changed.type()).getTypeName())
        || !(context
                .conf()
                .getBoolean("hive.metastore.disallow.incompatible.col.type.changes", true)
            && context.conf().getBoolean("metastore.disallow.incompatible.col.type.changes", true));
  }

  private SkepException refusal(String why) {
    return StoredFiles.wouldMisread(table, why);
  }

  private static int position(List<TableColumn> columns, ASTNode name) {
    int position = indexOf(columns, Names.identifier(name));
    if (position < 0) {
      throw new SkepException(
          ErrorCode.INVALID_COLUMN, "Invalid column reference " + Names.identifier(name));
    }
    return position;
  }

  private static int indexOf(List<TableColumn> columns, String name) {
    return columns.stream().map(TableColumn::name).toList().indexOf(name);
  }
}
