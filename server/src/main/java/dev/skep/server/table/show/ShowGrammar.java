package dev.skep.server.table.show;

import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.NamePattern;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.table.TableEntry;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SHOW and DESCRIBE of databases and tables, with HiveServer2's labels and lines, which tools
 * parse.
 */
public final class ShowGrammar implements Grammar {
  private final Lookup lookup;

  public ShowGrammar(Lookup lookup) {
    this.lookup = lookup;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    Command command = null;
    if (tokens.accept("SHOW")) {
      command = show(tokens);
    } else if (tokens.acceptAny("DESCRIBE", "DESC") && !tokens.peek("FUNCTION")) {
      command =
          tokens.acceptAny("DATABASE", "SCHEMA")
              ? DescribeDatabase.parse(tokens, lookup)
              : new DescribeTable(tokens, lookup);
    }
    if (command != null) {
      tokens.expectEnd();
    }
    return Optional.ofNullable(command);
  }

  private @Nullable Command show(Tokens tokens) {
    if (tokens.acceptAny("DATABASES", "SCHEMAS")) {
      Predicate<String> matches = pattern(tokens);
      return lines(
          "database_name",
          call ->
              lookup.catalogs().databases(call.session(), call::warn).stream()
                  .filter(matches)
                  .toList());
    } else if (tokens.peek("TABLES") || tokens.peek("EXTENDED", "TABLES") || tokens.peek("VIEWS")) {
      return tables(tokens);
    } else if (tokens.accept("MATERIALIZED", "VIEWS")) {
      String database = database(tokens);
      Predicate<String> matches = pattern(tokens);
      return Command.query(
          Role.READER,
          Command.strings("mv_name", "rewrite_enabled", "mode", "incremental_rebuild"),
          call ->
              lookup.tablesIn(call, database).stream()
                  .filter(
                      table ->
                          table.type().equals("MATERIALIZED_VIEW")
                              && matches.test(table.name().name()))
                  .map(
                      table -> Row.of(table.name().name(), "No", "Manual refresh", "Not available"))
                  .toList());
    } else if (tokens.peek("COLUMNS") || tokens.peek("SORTED", "COLUMNS")) {
      return columns(tokens);
    } else if (tokens.accept("PARTITIONS")) {
      return partitions(tokens);
    } else if (tokens.accept("TBLPROPERTIES")) {
      return properties(tokens);
    } else if (tokens.accept("TABLE", "EXTENDED")) {
      return tableStatus(tokens);
    } else if (tokens.accept("CREATE", "TABLE")) {
      Name name = tokens.name();
      return lines("createtab_stmt", call -> CreateStatements.table(lookup.table(call, name)));
    } else if (tokens.accept("CREATE", "DATABASE") || tokens.accept("CREATE", "SCHEMA")) {
      String name = tokens.identifier();
      return lines("createdb_stmt", call -> CreateStatements.database(lookup.database(call, name)));
    }
    return null;
  }

  private Command tables(Tokens tokens) {
    boolean extended = tokens.accept("EXTENDED");
    boolean views = tokens.next().equalsIgnoreCase("VIEWS");
    String database = database(tokens);
    String kind = views ? Table.Kind.VIRTUAL_VIEW.name() : kindFilter(tokens);
    Predicate<String> matches = pattern(tokens);
    return Command.query(
        Role.READER,
        extended ? Command.strings("tab_name", "table_type") : Command.strings("tab_name"),
        call ->
            lookup.tablesIn(call, database).stream()
                .filter(
                    table ->
                        matches.test(table.name().name())
                            && (kind == null || table.type().equalsIgnoreCase(kind)))
                .map(
                    table ->
                        extended
                            ? Row.of(table.name().name(), table.type())
                            : Row.of(table.name().name()))
                .toList());
  }

  private static @Nullable String kindFilter(Tokens tokens) {
    if (!tokens.accept("WHERE")) {
      return null;
    }
    if (!tokens.identifier().equals("table_type")) {
      throw new SkepException(
          ErrorCode.SEMANTIC,
          "SHOW TABLES statement only allows equality filter on table_type value");
    }
    tokens.expect("=");
    return tokens.string();
  }

  private Command columns(Tokens tokens) {
    boolean sorted = tokens.accept("SORTED");
    tokens.expect("COLUMNS");
    if (!tokens.acceptAny("FROM", "IN")) {
      throw tokens.error("FROM or IN");
    }
    Name given = tokens.name();
    String database = database(tokens);
    Name name = database == null ? given : new Name(database, given.name());
    Predicate<String> matches = pattern(tokens);
    return lines(
        "field",
        call -> {
          Stream<String> names =
              lookup.current(call, lookup.table(call, name).table()).allColumns().stream()
                  .map(TableColumn::name)
                  .filter(matches);
          return (sorted ? names.sorted() : names).toList();
        });
  }

  private Command partitions(Tokens tokens) {
    Name name = tokens.name();
    PartitionClause clause = PartitionClause.parse(tokens);
    if (tokens.accept("WHERE")) {
      clause.parseWhere(tokens);
    }
    Map<String, Boolean> descending = new LinkedHashMap<>();
    for (boolean more = tokens.accept("ORDER", "BY"); more; more = tokens.accept(",")) {
      descending.put(tokens.identifier(), !tokens.accept("ASC") && tokens.accept("DESC"));
    }
    long limit = tokens.accept("LIMIT") ? tokens.integer() : Long.MAX_VALUE;
    return lines(
        "partition",
        call ->
            lookup.with(
                call,
                name,
                connector -> {
                  Table table = connector.stored().table();
                  if (table.isIceberg()) {
                    throw new SkepException(
                        ErrorCode.UNSUPPORTED,
                        "SHOW PARTITIONS of an Iceberg table. Query "
                            + table.name()
                            + ".partitions");
                  }
                  if (table.partitionColumns().isEmpty()) {
                    throw new SkepException(
                        ErrorCode.NOT_PARTITIONED, "Table " + name + " is not a partitioned table");
                  }
                  Comparator<List<String>> order = (_, _) -> 0;
                  for (var key : descending.entrySet()) {
                    Comparator<List<String>> byKey = PartitionClause.orderBy(table, key.getKey());
                    order = order.thenComparing(key.getValue() ? byKey.reversed() : byKey);
                  }
                  return connector.partitionValues(clause.domain(table)).stream()
                      .sorted(order)
                      .limit(limit)
                      .map(values -> PartitionNames.name(table.partitionColumns(), values))
                      .toList();
                }));
  }

  private Command properties(Tokens tokens) {
    Name name = tokens.name();
    String key = tokens.accept("(") ? tokens.string() : null;
    if (key != null) {
      tokens.expect(")");
    }
    return Command.query(
        Role.READER,
        Command.strings("prpt_name", "prpt_value"),
        call -> {
          StoredTable stored = lookup.table(call, name);
          Map<String, String> properties = Shown.properties(stored);
          if (key == null) {
            return properties.entrySet().stream()
                .map(entry -> Row.of(entry.getKey(), entry.getValue()))
                .toList();
          }
          return List.of(
              properties.containsKey(key)
                  ? Row.of(key, properties.get(key))
                  : Row.of(
                      "Table " + stored.table().name() + " does not have property: " + key, null));
        });
  }

  private Command tableStatus(Tokens tokens) {
    String database = database(tokens);
    if (!tokens.peek("LIKE")) {
      throw tokens.error("LIKE");
    }
    Predicate<String> matches = pattern(tokens);
    if (SparkListing.isWantedBy(tokens.sql())) {
      return SparkListing.of(lookup, database, matches);
    }
    PartitionClause clause = PartitionClause.parse(tokens);
    return lines(
        "tab_name",
        call ->
            lookup.tablesIn(call, database).stream()
                .map(TableEntry::name)
                .filter(name -> matches.test(name.name()))
                .flatMap(
                    name ->
                        lookup
                            .with(
                                call,
                                new Name(name.database(), name.name()),
                                connector -> TableStatus.lines(connector, clause, lookup))
                            .stream())
                .toList());
  }

  private static @Nullable String database(Tokens tokens) {
    return tokens.acceptAny("IN", "FROM") ? tokens.identifier() : null;
  }

  private static Predicate<String> pattern(Tokens tokens) {
    tokens.accept("LIKE");
    if (tokens.atEnd()) {
      return _ -> true;
    }
    // Scripts and tools that were written for Hive 3 say * where Hive 4 wants %.
    return NamePattern.like(
        (tokens.atString() ? tokens.string() : tokens.identifier()).replace('*', '%'));
  }

  private static Command lines(String label, Function<Invocation, List<String>> body) {
    return Command.lines(Role.READER, label, body);
  }
}
