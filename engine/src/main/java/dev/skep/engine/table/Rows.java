package dev.skep.engine.table;

import static java.util.stream.Collectors.joining;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.plan.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of a write.
 *
 * @param sql a SELECT that has at least the data columns and those of the dynamic partitions
 * @param sorted whether to keep their order, which costs time
 */
record Rows(String sql, boolean sorted, List<Column> data, DynamicPartitions partitions) {
  /** A statement that has DuckDB write the rows to one file. */
  String copy(List<String> names, Path file, String options) {
    return "COPY (SELECT %s FROM (%s)) TO %s (%s, PRESERVE_ORDER %b)"
        .formatted(namedAs(names), sql, SqlText.string(file.toString()), options, sorted);
  }

  /** A select list of the data columns, each as exactly its type and under its name in a file. */
  String namedAs(List<String> names) {
    return IntStream.range(0, data.size())
        .mapToObj(
            i ->
                "CAST(%s AS %s) AS %s"
                    .formatted(
                        data.get(i).sqlName(),
                        DuckTypes.sql(data.get(i).type()),
                        SqlText.identifier(names.get(i))))
        .collect(joining(", "));
  }
}
