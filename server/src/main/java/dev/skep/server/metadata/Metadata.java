package dev.skep.server.metadata;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Iterables;
import dev.skep.model.ResultColumn;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.registry.Catalog;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * JDBC's listings, as commands for {@link Session#execute(String, Command)}. A null pattern matches
 * everything. There are no catalogs, and a database is a schema.
 */
public final class Metadata {
  private final Databases databases;
  private final Tables tables;
  private final Function<Session, List<FunctionInfo>> functions;

  /** Takes every function that a session can call; a permanent one is named {@code db.name}. */
  public Metadata(Catalog catalog, Function<Session, List<FunctionInfo>> functions) {
    this.databases = new Databases(catalog);
    this.tables = new Tables(catalog);
    this.functions = functions;
  }

  public Command catalogs() {
    return listing(Layouts.CATALOGS, _ -> Stream.of());
  }

  public Command schemas(@Nullable String schemaPattern) {
    return listing(Layouts.SCHEMAS, _ -> databases(schemaPattern).map(name -> Row.of(name, "")));
  }

  public Command tableTypes() {
    return listing(Layouts.TABLE_TYPES, _ -> Stream.of(Row.of("TABLE"), Row.of("VIEW")));
  }

  /** Types may be JDBC's or Hive's, such as {@code EXTERNAL_TABLE}; none means all. */
  public Command tables(
      @Nullable String schemaPattern, @Nullable String tablePattern, @Nullable List<String> types) {
    return listing(
        Layouts.TABLES,
        session ->
            matchingTables(session, schemaPattern, tablePattern)
                .filter(table -> types == null || types.isEmpty() || isOneOf(table, types))
                .sorted(comparing(MetadataRows::tableType))
                .map(MetadataRows::table));
  }

  public Command columns(
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String columnPattern) {
    var wanted = new NamePattern(columnPattern);
    return listing(
        Layouts.COLUMNS,
        session ->
            matchingTables(session, schemaPattern, tablePattern)
                .flatMap(table -> columnRows(table, wanted).stream()));
  }

  public Command typeInfo() {
    return listing(
        Layouts.TYPE_INFO,
        _ ->
            Arrays.stream(SqlType.values())
                .sorted(comparingInt(SqlType::jdbcType))
                .map(MetadataRows::type));
  }

  /** Built-in and temporary functions have no schema, so the empty pattern gives just those. */
  public Command functions(@Nullable String schemaPattern, @Nullable String namePattern) {
    var schemas = new NamePattern(schemaPattern);
    var names = new NamePattern(namePattern);
    return listing(
        Layouts.FUNCTIONS,
        session ->
            functions.apply(session).stream()
                .map(ListedFunction::of)
                .filter(it -> schemas.test(it.database()))
                .filter(it -> names.test(it.name()) || names.test(it.info().name()))
                .sorted(comparing(ListedFunction::database).thenComparing(ListedFunction::name))
                .map(ListedFunction::row));
  }

  /** Empty, since no key is enforced. */
  public Command primaryKeys() {
    return listing(Layouts.PRIMARY_KEYS, _ -> Stream.of());
  }

  /** Empty, since no key is enforced. */
  public Command foreignKeys() {
    return listing(Layouts.FOREIGN_KEYS, _ -> Stream.of());
  }

  private record ListedFunction(String database, String name, FunctionInfo info) {
    static ListedFunction of(FunctionInfo info) {
      int dot = info.name().indexOf('.');
      return new ListedFunction(
          info.name().substring(0, Math.max(dot, 0)), info.name().substring(dot + 1), info);
    }

    Row row() {
      return MetadataRows.function(database.isEmpty() ? null : database, name, info);
    }
  }

  /** Hive's clients send an empty pattern for all databases. */
  private Stream<String> databases(@Nullable String pattern) {
    return databases.names().stream().filter(new NamePattern("".equals(pattern) ? null : pattern));
  }

  private Stream<Table> matchingTables(
      Session session, @Nullable String schemaPattern, @Nullable String tablePattern) {
    var wanted = new NamePattern(tablePattern);
    return databases(schemaPattern)
        .flatMap(database -> tables.list(database, session.id()).stream())
        .map(StoredTable::table)
        .filter(table -> wanted.test(table.name().name()));
  }

  private static boolean isOneOf(Table table, List<String> types) {
    return types.stream()
        .anyMatch(
            type ->
                type.equalsIgnoreCase(MetadataRows.tableType(table))
                    || type.equalsIgnoreCase(table.kind().name()));
  }

  private static List<Row> columnRows(Table table, NamePattern wanted) {
    List<Row> rows = new ArrayList<>();
    int position = 0;
    for (TableColumn column : Iterables.concat(table.columns(), table.partitionColumns())) {
      position++;
      if (wanted.test(column.name())) {
        rows.add(MetadataRows.column(table, column, position));
      }
    }
    return rows;
  }

  private static Command listing(List<ResultColumn> columns, Function<Session, Stream<Row>> rows) {
    return Command.query(
        Role.READER, columns, invocation -> rows.apply(invocation.session()).toList());
  }
}
