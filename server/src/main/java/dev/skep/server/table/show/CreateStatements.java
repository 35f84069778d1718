package dev.skep.server.table.show;

import static java.util.stream.Collectors.joining;

import dev.skep.model.Buckets;
import dev.skep.model.Constraint;
import dev.skep.model.Database;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.PartitionTerm;
import dev.skep.registry.table.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * SHOW CREATE: statements that make the same thing again, broken into lines as Hive breaks them.
 */
final class CreateStatements {
  private CreateStatements() {}

  static List<String> database(Database database) {
    List<String> parts = new ArrayList<>(List.of("CREATE DATABASE " + identifier(database.name())));
    if (!database.comment().isEmpty()) {
      parts.add("COMMENT\n  " + literal(database.comment()));
    }
    parts.add("LOCATION\n  " + literal(Objects.requireNonNull(database.location())));
    if (!database.properties().isEmpty()) {
      parts.add("WITH DBPROPERTIES (\n" + properties(database.properties()));
    }
    return lines(parts);
  }

  static List<String> table(StoredTable stored) {
    Table table = stored.table();
    if (table.viewText() != null) {
      return view(table);
    }
    Map<String, String> properties = Shown.properties(stored);
    String comment = properties.remove(Table.COMMENT);
    boolean external = properties.remove("EXTERNAL") != null;
    List<String> parts = new ArrayList<>();
    parts.add(
        "CREATE %s%sTABLE %s(\n%s"
            .formatted(
                table.temporary() ? "TEMPORARY " : "",
                external ? "EXTERNAL " : "",
                identifier(table.name().name()),
                columns(table.columns())));
    if (comment != null) {
      parts.add("COMMENT " + literal(comment));
    }
    if (!table.partitionColumns().isEmpty()) {
      parts.add("PARTITIONED BY ( \n" + columns(table.partitionColumns()));
    }
    Buckets buckets = table.buckets();
    if (buckets != null) {
      parts.add(buckets(buckets));
    }
    if (table.isIceberg()) {
      properties.remove(Table.METADATA_LOCATION);
    }
    parts.add(table.isIceberg() ? iceberg(table) : storage(table));
    parts.add("TBLPROPERTIES (\n" + properties(properties));
    table.constraints().forEach(constraint -> parts.add(constraint(table, constraint)));
    return lines(parts);
  }

  static String identifier(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static List<String> view(Table view) {
    String columns =
        view.allColumns().stream()
            .map(column -> identifier(column.name()) + comment(column.comment()))
            .collect(joining(", ", " (", ")"));
    return lines(
        List.of(
            "CREATE VIEW "
                + identifier(view.name().name())
                + (view.properties().containsKey(Table.NAMES_COLUMNS) ? columns : "")
                + comment(view.properties().getOrDefault(Table.COMMENT, ""))
                + (view.partitionColumns().isEmpty()
                    ? ""
                    : view.partitionColumns().stream()
                        .map(key -> identifier(key.name()))
                        .collect(joining(", ", " PARTITIONED ON (", ")")))
                + " AS "
                + view.viewText()));
  }

  private static String comment(String text) {
    return text.isEmpty() ? "" : " COMMENT " + literal(text);
  }

  private static String storage(Table table) {
    Map<String, String> properties = table.storage().serdeProperties();
    String location = table.location();
    return "ROW FORMAT SERDE \n  "
        + literal(table.storage().serde())
        + (properties.isEmpty() ? "" : " \nWITH SERDEPROPERTIES ( \n" + properties(properties))
        + " \nSTORED AS INPUTFORMAT \n  "
        + literal(table.storage().inputFormat())
        + " \nOUTPUTFORMAT \n  "
        + literal(table.storage().outputFormat())
        + (location == null ? "" : "\nLOCATION\n  " + literal(location));
  }

  private static String iceberg(Table table) {
    String spec =
        PartitionTerm.of(table.storage()).stream()
            .filter(term -> !term.function().equals("void"))
            .map(
                term ->
                    term.function().equals("identity")
                        ? identifier(term.column())
                        : "%s(%s%s)"
                            .formatted(
                                term.function(),
                                term.number() == 0 ? "" : term.number() + ", ",
                                identifier(term.column())))
            .collect(joining(", "));
    return (spec.isEmpty() ? "" : "PARTITIONED BY SPEC (" + spec + ")\n")
        + "STORED BY ICEBERG\nLOCATION\n  "
        + literal(String.valueOf(table.location()));
  }

  private static String buckets(Buckets buckets) {
    String sorted =
        buckets.sortedBy().stream()
            .map(sort -> "  " + identifier(sort.name()) + (sort.ascending() ? " ASC" : " DESC"))
            .collect(joining(", \n", "SORTED BY ( \n", ") \n"));
    return buckets.columns().stream()
            .map(name -> "  " + identifier(name))
            .collect(joining(", \n", "CLUSTERED BY (\n", ")\n"))
        + (buckets.sortedBy().isEmpty() ? "" : sorted)
        + "INTO "
        + buckets.count()
        + " BUCKETS";
  }

  private static String constraint(Table table, Constraint constraint) {
    String alter =
        "ALTER TABLE "
            + identifier(table.name().database())
            + "."
            + identifier(table.name().name());
    String named = "CONSTRAINT " + identifier(constraint.name());
    String columns =
        constraint.columns().stream().map(CreateStatements::identifier).collect(joining(","));
    String clause =
        switch (constraint.kind()) {
          case PRIMARY_KEY -> "ADD %s PRIMARY KEY (%s)".formatted(named, columns);
          case UNIQUE -> "ADD %s UNIQUE (%s)".formatted(named, columns);
          case FOREIGN_KEY ->
              "ADD %s FOREIGN KEY (%s) REFERENCES %s"
                  .formatted(named, columns, constraint.detail());
          case CHECK -> "ADD %s CHECK (%s)".formatted(named, constraint.detail());
          case NOT_NULL, DEFAULT ->
              "CHANGE COLUMN %s %s %s %s %s"
                  .formatted(
                      columns,
                      columns,
                      table.allColumns().stream()
                          .filter(column -> constraint.columns().contains(column.name()))
                          .map(column -> TypeText.quoted(column.type()))
                          .collect(joining()),
                      named,
                      constraint.kind() == Constraint.Kind.DEFAULT
                          ? "DEFAULT " + constraint.detail()
                          : "NOT NULL");
        };
    return alter
        + " "
        + clause
        + (constraint.enforced() ? " ENABLE" : " DISABLE")
        + " NOVALIDATE "
        + (constraint.rely() ? "RELY;" : "NORELY;");
  }

  private static String columns(List<TableColumn> columns) {
    return columns.stream()
        .map(
            column ->
                "  "
                    + identifier(column.name())
                    + " "
                    + TypeText.quoted(column.type())
                    + comment(column.comment()))
        .collect(joining(", \n", "", ")"));
  }

  private static String properties(Map<String, String> properties) {
    return new TreeMap<>(properties)
        .entrySet().stream()
            .map(property -> "  " + literal(property.getKey()) + "=" + literal(property.getValue()))
            .collect(joining(", \n", "", ")"));
  }

  private static String literal(String text) {
    return "'" + Shown.escaped(text).replace("'", "\\'").replace(";", "\\;") + "'";
  }

  private static List<String> lines(List<String> parts) {
    return parts.stream().flatMap(String::lines).toList();
  }
}
