package dev.skep.engine.format;

import java.util.List;
import java.util.stream.Stream;

/**
 * The SQL that reads some of a table's files. A row's file and position have an expression only if
 * the scan asked for them.
 *
 * @param from a FROM item
 * @param conditions that the rows must meet
 * @param values an expression for each wanted data column
 * @param fileIndex the entry of {@code files} that a row comes from
 * @param rowPosition the count of the rows before it in its file
 */
public record ScanPart(
    String from,
    List<String> conditions,
    List<String> values,
    String fileIndex,
    String rowPosition,
    List<TableFile> files) {
  public ScanPart withValues(List<String> others) {
    return new ScanPart(from, conditions, others, fileIndex, rowPosition, files);
  }

  public ScanPart where(String condition) {
    List<String> all = Stream.concat(conditions.stream(), Stream.of(condition)).toList();
    return new ScanPart(from, all, values, fileIndex, rowPosition, files);
  }

  /** What follows a select list. */
  public String clauses() {
    return " FROM "
        + from
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
  }
}
