package dev.skep.engine.table;

import static java.util.stream.Collectors.joining;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.plan.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows of a write.
 *
 * @param sql a SELECT that has at least the data columns and those of the dynamic partitions
 * @param sorted whether to keep their order, which costs time
 */
record Rows(String sql, boolean sorted, List<Column> data, DynamicPartitions partitions) {
  private static final String PARTITION_COLUMN = "\"partition.number\"";

  /** DuckDB counts the files of a partition without leading zeros. */
  private static final Comparator<Path> AS_NUMBERED =
      Comparator.comparingInt((Path path) -> path.toString().length())
          .thenComparing(Path::toString);

  /** The files that DuckDB wrote for each partition. */
  record Partitioned(long count, Map<List<String>, List<Path>> files) {}

  /** A statement that has DuckDB write the rows to one file. */
  String copy(String select, Path file, String options) {
    return "COPY (SELECT %s FROM (%s)) TO %s (%s, PRESERVE_ORDER %b)"
        .formatted(select, sql, SqlText.string(file.toString()), options, sorted);
  }

  /** Has DuckDB write the rows of each dynamic partition to files within an empty folder. */
  Partitioned copyByPartition(Execution execution, String select, Path folder, String options)
      throws IOException {
    // Partitioning shuffles rows. DuckDB can restore their order only by a column of the file.
    long count =
        execution.run(
            "COPY (SELECT %s, %s AS %s%s FROM (%s)) TO %s (%s, PARTITION_BY (%3$s)%s)"
                .formatted(
                    select,
                    partitions.numberSql(execution),
                    PARTITION_COLUMN,
                    sorted ? ", row_number() OVER () AS \"row.number\"" : "",
                    sql,
                    SqlText.string(folder.toString()),
                    options,
                    sorted ? ", ORDER_BY (\"row.number\")" : ""));
    Map<List<String>, List<Path>> files = new LinkedHashMap<>();
    for (Path partition : list(folder)) {
      String name = partition.getFileName().toString();
      files.put(
          partitions.values(Integer.parseInt(name.substring(name.indexOf('=') + 1))),
          list(partition));
    }
    return new Partitioned(count, files);
  }

  static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.sorted(AS_NUMBERED).toList();
    }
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
