package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.syntax.TypeTrees;
import dev.skep.engine.table.TableReader;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.ColumnType;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * ADD, CHANGE, REPLACE and DROP COLUMNS. No file is rewritten, so a change is refused if a column
 * would get another's values, or lose its own.
 */
final class AlterColumns {
  private final StatementContext context;
  private final StoredFiles files;
  private final Table table;
  private final boolean byName;
  private final Map<String, String> renamed = new HashMap<>();

  /**
   * @param table as the files have it, which may be those of one partition
   */
  AlterColumns(StatementContext context, Table table, StoredFiles files) {
    this.context = context;
    this.files = files;
    this.table = table;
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
    if (!table.isIceberg()) {
      checkFiles(columns);
    }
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

  /** Refuses a new column that would show the values which files still hold of a dropped one. */
  void checkAdded(Table altered, Supplier<List<Shape>> shapes) {
    List<String> added =
        altered.columns().stream()
            .map(TableColumn::name)
            .filter(name -> indexOf(table.columns(), name) < 0 && !renamed.containsValue(name))
            .toList();
    for (Shape shape : added.isEmpty() ? List.<Shape>of() : shapes.get()) {
      for (String dropped : shape.dropped()) {
        if (added.contains(dropped) || !TableFormat.of(shape.of(table)).matchesByName()) {
          throw refusal(
              "its files still hold the dropped column %s, whose values would come back unless INSERT OVERWRITE rewrites them first"
                  .formatted(dropped));
        }
      }
    }
  }

  /** Refuses new types as which some file cannot be read. */
  void checkTypes(Table altered, boolean cascade, TableReader reader) {
    if (retyped(altered.columns()).isEmpty()) {
      return;
    }
    Map<Integer, Column> all = new TreeMap<>();
    reader
        .columns(altered)
        .forEach(column -> all.put(all.size(), new Column(all.size(), Types.of(column.type()))));
    for (Split file : files.samples()) {
      Split.Layout layout = file.layout();
      try {
        if (layout.origin() == Split.Origin.WRITTEN) {
          layout =
              new Split.Layout(
                  layout.origin(),
                  layout.columns().stream()
                      .map(
                          old ->
                              new TableColumn(
                                  renamed.getOrDefault(old.name(), old.name()), old.type(), ""))
                      .toList(),
                  null);
        } else {
          Shape shape =
              new Shape(layout.storage(), layout.columns(), List.of())
                  .after(table, altered, cascade);
          layout = shape.layout(layout.origin());
          TableFormat format = TableFormat.of(shape.of(altered));
          if (format.isParquet() || format.isOrc()) {
            reader.check(
                altered.edited(draft -> draft.storage = format.storage()),
                TableFile.of(file),
                true);
          }
        }
        // Making the SQL binds every conversion.
        reader.sql(
            new Plan.Scan(
                TableSnapshot.uncommitted(altered),
                all,
                Domain.ALL,
                List.of(new Split(file.location(), file.size(), file.partition(), layout))));
      } catch (SkepException e) {
        throw e.code() == ErrorCode.CANCELLED ? e : refusal(e.detail());
      }
    }
  }

  private void checkFiles(List<TableColumn> columns) {
    for (int i = 0; i < table.columns().size(); i++) {
      String old = table.columns().get(i).name();
      int named = indexOf(columns, renamed.getOrDefault(old, old));
      if (named >= 0 && named != i && anyFile(false, true)) {
        throw refusal("its files are read by position, so column " + old + " cannot move");
      }
      if (renamed.containsKey(old) && anyFile(true, false)) {
        throw refusal("its files are read by name, so column " + old + " would become NULL");
      }
    }
    retyped(columns)
        .forEach(
            (old, changed) -> {
              if (!isCompatible(old, changed) && !files.samples().isEmpty()) {
                throw Syntax.invalid(
                    "The following columns have types incompatible with the existing columns in their respective positions: %s (%s to %s)"
                        .formatted(changed.name(), old.type(), changed.type()));
              }
            });
  }

  /** For each column whose values get another type, the column that reads them. */
  private Map<TableColumn, TableColumn> retyped(List<TableColumn> columns) {
    Map<TableColumn, TableColumn> retyped = new LinkedHashMap<>();
    for (int i = 0; i < table.columns().size(); i++) {
      TableColumn old = table.columns().get(i);
      int reading = byName ? indexOf(columns, renamed.getOrDefault(old.name(), old.name())) : i;
      if (reading >= 0
          && reading < columns.size()
          && !old.type().equals(columns.get(reading).type())) {
        retyped.put(old, columns.get(reading));
      }
    }
    return retyped;
  }

  /**
   * @param writtenToo whether the files that INSERT wrote to the warehouse count
   */
  private boolean anyFile(boolean readByName, boolean writtenToo) {
    return files.samples().stream()
        .map(Split::layout)
        .filter(layout -> writtenToo || layout.origin() != Split.Origin.WRITTEN)
        .anyMatch(
            layout ->
                readByName
                    == TableFormat.of(new Shape(layout.storage(), List.of(), List.of()).of(table))
                        .matchesByName());
  }

  private boolean isCompatible(TableColumn old, TableColumn changed) {
    return ColumnType.areColTypesCompatible(
            ColumnType.getTypeName(Types.of(old.type()).getTypeName()),
            ColumnType.getTypeName(Types.of(changed.type()).getTypeName()))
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
