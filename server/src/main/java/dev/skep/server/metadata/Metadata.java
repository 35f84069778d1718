package dev.skep.server.metadata;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Iterables;
import dev.skep.model.ResultColumn;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.syntax.NamePattern;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.TableEntry;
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
  private final Catalogs catalogs;
  private final Function<Session, List<FunctionInfo>> functions;

  /** Takes every function that a session can call; a permanent one is named {@code db.name}. */
  public Metadata(Catalogs catalogs, Function<Session, List<FunctionInfo>> functions) {
    this.catalogs = catalogs;
    this.functions = functions;
  }

  public Command catalogs() {
    return listing(Layouts.CATALOGS, _ -> Stream.of());
  }

  public Command schemas(@Nullable String schemaPattern) {
    return listing(
        Layouts.SCHEMAS,
        session -> databases(session, schemaPattern).map(name -> Row.of(name, "")));
  }

  public Command tableTypes() {
    return listing(Layouts.TABLE_TYPES, _ -> Stream.of(Row.of("TABLE"), Row.of("VIEW")));
  }

  /** Types may be JDBC's or Hive's, such as {@code EXTERNAL_TABLE}; none means all. */
  public Command tables(
      @Nullable String schemaPattern, @Nullable String tablePattern, @Nullable List<String> types) {
    var wanted = new NamePattern(tablePattern);
    return listing(
        Layouts.TABLES,
        session ->
            databases(session, schemaPattern)
                .flatMap(database -> catalogs.tables(session, database).stream())
                .filter(table -> wanted.test(table.name().name()))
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
            databases(session, schemaPattern)
                .flatMap(
                    database ->
                        catalogs
                            .describe(session, database, new NamePattern(tablePattern))
                            .stream())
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

  record ListedFunction(String database, String name, FunctionInfo info) {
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
  private Stream<String> databases(Session session, @Nullable String pattern) {
    // A plain name is looked up, so that listing a database of Skep's own needs no other catalog.
    return pattern != null && pattern.matches("[a-z0-9]+")
        ? Stream.of(pattern).filter(catalogs::exists).filter(catalogs.rights(session.user())::sees)
        : catalogs.databases(session, _ -> {}).stream()
            .filter(new NamePattern("".equals(pattern) ? null : pattern));
  }

  private static boolean isOneOf(TableEntry table, List<String> types) {
    return types.stream()
        .anyMatch(
            type ->
                type.equalsIgnoreCase(MetadataRows.tableType(table))
                    || type.equalsIgnoreCase(table.type()));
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
