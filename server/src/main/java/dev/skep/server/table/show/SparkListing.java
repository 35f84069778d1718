package dev.skep.server.table.show;

import dev.skep.model.ResultColumn;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Role;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * SHOW TABLE EXTENDED with Spark's columns. Given Hive's, dbt-spark takes the database for empty,
 * and builds its incremental models anew. No other adapter of dbt's sends this statement.
 */
final class SparkListing {
  private SparkListing() {}

  /** dbt puts a comment of JSON before each statement. */
  static boolean isWantedBy(String sql) {
    return sql.contains("\"app\": \"dbt\"");
  }

  static Command of(Lookup lookup, @Nullable String database, Predicate<String> matches) {
    return Command.query(
        Role.READER,
        List.of(
            new ResultColumn("namespace", "string"),
            new ResultColumn("tableName", "string"),
            new ResultColumn("isTemporary", "boolean"),
            new ResultColumn("information", "string")),
        call ->
            lookup
                .catalogs()
                .describe(
                    call.session(),
                    lookup
                        .database(
                            call, Objects.requireNonNullElse(database, call.session().database()))
                        .name(),
                    matches)
                .stream()
                .map(
                    table ->
                        Row.of(
                            table.name().database(),
                            table.name().name(),
                            table.temporary(),
                            information(table)))
                .toList());
  }

  private static String information(Table table) {
    var text = new StringBuilder("Type: ");
    text.append(table.viewText() != null ? "VIEW" : table.kind().name().replace("_TABLE", ""));
    text.append("\nProvider: ")
        .append(
            "ICEBERG".equalsIgnoreCase(table.properties().get("table_type")) ? "iceberg" : "hive");
    text.append("\nSchema: root\n");
    for (TableColumn column : table.allColumns()) {
      text.append(" |-- %s: %s (nullable = true)\n".formatted(column.name(), column.type()));
    }
    return text.toString();
  }
}
