package dev.skep.server.metadata;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.skep.model.Allowed;
import dev.skep.model.Constraint;
import dev.skep.model.Domain;
import dev.skep.model.Point;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Session;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.TableEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables of the information schema. In each, the second column is a database and the third a
 * name in it, and no catalog is asked about those that the domain rules out.
 */
record SchemaRows(
    Catalogs catalogs,
    Function<Session, List<FunctionInfo>> functions,
    Session session,
    Domain domain) {
  record Definition(List<TableColumn> columns, Function<SchemaRows, Stream<Row>> rows) {}

  /** Hive's name for its only catalog. */
  private static final String CATALOG = "default";

  private static final String TABLE = "table_catalog table_schema table_name ";

  static final Map<String, Definition> TABLES =
      Map.of(
          "schemata", define("catalog_name schema_name schema_owner", SchemaRows::schemata),
          "tables",
              define(TABLE + "table_type is_insertable_into table_comment", SchemaRows::tables),
          "columns",
              define(
                  TABLE
                      + "column_name ordinal_position:int column_default is_nullable data_type character_maximum_length:int"
                      + " numeric_precision:int numeric_precision_radix:int numeric_scale:int datetime_precision:int column_comment",
                  SchemaRows::columns),
          "views", define(TABLE + "view_definition", SchemaRows::views),
          "routines",
              define(
                  "routine_catalog routine_schema routine_name routine_type function_kind external_name routine_comment",
                  SchemaRows::routines));

  private static Definition define(String columns, Function<SchemaRows, Stream<Row>> rows) {
    return new Definition(
        Stream.of(columns.split(" "))
            .map(
                name ->
                    new TableColumn(
                        name.replace(":int", ""), name.endsWith(":int") ? "int" : "string", ""))
            .toList(),
        rows);
  }

  private Stream<Row> schemata() {
    return databases()
        .map(name -> Row.of(CATALOG, name, Strings.emptyToNull(catalogs.owner(name))));
  }

  private Stream<Row> tables() {
    return databases()
        .flatMap(database -> catalogs.tables(session, database).stream())
        .map(
            table ->
                Row.of(
                    CATALOG,
                    table.name().database(),
                    table.name().name(),
                    table.isView() ? "VIEW" : "BASE_TABLE",
                    table.type().endsWith("VIEW") ? "NO" : "YES",
                    table.comment()));
  }

  private Stream<Row> columns() {
    return databases()
        .flatMap(database -> catalogs.describe(session, database, wanted(2)).stream())
        .flatMap(
            table ->
                Streams.mapWithIndex(
                    table.allColumns().stream(),
                    (column, index) -> column(table, column, index + 1)));
  }

  private static Row column(Table table, TableColumn column, long position) {
    SqlType type = SqlType.of(column.type());
    Integer size = type.size(column.type());
    Integer scale = type.scale(column.type());
    return Row.of(
        CATALOG,
        table.name().database(),
        table.name().name(),
        column.name(),
        position,
        constraint(table, column, Constraint.Kind.DEFAULT).map(Constraint::detail).orElse(null),
        constraint(table, column, Constraint.Kind.NOT_NULL).isPresent() ? "NO" : "YES",
        column.type().name(),
        type.isText() && type != SqlType.STRING ? size : null,
        type.isNumeric() ? size : null,
        type.radix(),
        type.isNumeric() ? scale : null,
        type == SqlType.TIMESTAMP || type == SqlType.TIMESTAMP_WITH_LOCAL_TIME_ZONE ? scale : null,
        Strings.emptyToNull(column.comment()));
  }

  private static Optional<Constraint> constraint(
      Table table, TableColumn column, Constraint.Kind kind) {
    return table.constraints().stream()
        .filter(
            each ->
                each.kind() == kind && each.enforced() && each.columns().contains(column.name()))
        .findFirst();
  }

  private Stream<Row> views() {
    return databases()
        .flatMap(
            database -> {
              Set<String> views =
                  catalogs.tables(session, database).stream()
                      .filter(TableEntry::isView)
                      .map(view -> view.name().name())
                      .collect(Collectors.toSet());
              return catalogs.describe(session, database, wanted(2).and(views::contains)).stream();
            })
        .map(view -> Row.of(CATALOG, view.name().database(), view.name().name(), view.viewText()));
  }

  /** Only a permanent function's name has a database. */
  private Stream<Row> routines() {
    Set<String> databases = databases().collect(Collectors.toSet());
    return functions.apply(session).stream()
        .map(Metadata.ListedFunction::of)
        .filter(function -> databases.contains(function.database()))
        .map(
            function ->
                Row.of(
                    CATALOG,
                    function.database(),
                    function.name(),
                    "FUNCTION",
                    function.info().kind().name(),
                    function.info().className(),
                    Strings.emptyToNull(
                        function.info().description().replace("_FUNC_", function.name()))));
  }

  private Stream<String> databases() {
    return catalogs.databases(session, _ -> {}).stream().filter(wanted(1));
  }

  private Predicate<String> wanted(int position) {
    Allowed allowed = domain.columns().get(position);
    return name -> allowed == null || allowed.overlaps(Point.of(name), Point.of(name));
  }
}
