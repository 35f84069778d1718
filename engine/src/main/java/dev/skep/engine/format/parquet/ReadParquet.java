package dev.skep.engine.format.parquet;

import static java.util.stream.Collectors.joining;

import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Calls of DuckDB's Parquet reader, which name the files' columns by position. */
final class ReadParquet {
  private ReadParquet() {}

  static String column(int index) {
    return "p" + index;
  }

  /** Reads files that have one schema, of so many columns. */
  static ScanPart part(
      List<TableFile> files,
      Function<TableFile, String> pattern,
      int width,
      String options,
      List<String> values) {
    // One string parses much faster than a list of thousands. No path holds two slashes in a row.
    String joined = SqlText.string(files.stream().map(pattern).collect(joining("|//|")));
    String paths = files.size() == 1 ? joined : "string_split(" + joined + ", '|//|')";
    String names = IntStream.range(0, width).mapToObj(ReadParquet::column).collect(joining(", "));
    return new ScanPart(
        "read_parquet(" + paths + ", hive_partitioning = false" + options + ") t(" + names + ")",
        values,
        "file_index",
        files);
  }
}
