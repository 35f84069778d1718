package dev.skep.engine.format.parquet;

import static java.util.stream.Collectors.joining;

import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Calls of DuckDB's Parquet reader, which name the files' columns by position. */
final class ReadParquet {
  static final String ROW_POSITION = "file_row_number";
  private static final Pattern GLOB = Pattern.compile("[*?\\[]");

  /** Most writers leave NaN out of their statistics, which then must not rule rows out. */
  private static final String FOR_OTHER_WRITERS =
      ", int96_as = 'struct', utf8_validation = 'replace', can_have_nan = true";

  private ReadParquet() {}

  static String column(int index) {
    return "p" + index;
  }

  /** Whether DuckDB can be told of a file. In a pattern, it takes a backslash for a separator. */
  static boolean reaches(TableFile file) {
    return file.localPath() != null
        && !(file.location().contains("\\") && GLOB.matcher(file.location()).find());
  }

  /** Reads local files that have one schema, of so many columns. */
  static ScanPart part(
      List<TableFile> files, int width, boolean ofOtherWriters, List<String> values) {
    List<String> paths = files.stream().map(file -> String.valueOf(file.localPath())).toList();
    return new ScanPart(
        from(paths, width, ofOtherWriters), List.of(), values, "file_index", ROW_POSITION, files);
  }

  /** A slice of a part that reads one file of so many rows. DuckDB skips the other row groups. */
  static ScanPart slice(ScanPart part, Scan.Slice slice, long rows) {
    return part.where(
        "%1$s >= %2$d AND %1$s < %3$d".formatted(ROW_POSITION, slice.start(rows), slice.end(rows)));
  }

  static String from(List<String> paths, int width, boolean ofOtherWriters) {
    // One string parses much faster than a list of thousands. No path holds two slashes in a row.
    String joined = SqlText.string(GLOB.matcher(String.join("|//|", paths)).replaceAll("[$0]"));
    return "read_parquet(%s, hive_partitioning = false%s) t(%s)"
        .formatted(
            paths.size() == 1 ? joined : "string_split(" + joined + ", '|//|')",
            ofOtherWriters ? FOR_OTHER_WRITERS : "",
            IntStream.range(0, width).mapToObj(ReadParquet::column).collect(joining(", ")));
  }
}
