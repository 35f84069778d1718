package dev.skep.server.develop;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.server.develop.CsvFile.Row;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A CSV file as a table: its columns' names and types, and its rows. An empty cell is NULL. */
record CsvTable(List<Column> columns, List<Row> rows, List<Row> titles) {
  static final String NAME = "input";

  /** A number or date in some spelling, such as 1.234,50 or 31/12/2024. */
  private static final Pattern FIGURE =
      Pattern.compile("[-+−(\\p{Sc}\\h]*\\d[-\\d.,:/'’%)\\p{Sc}\\h]*");

  /** The same with a unit or a month's name, such as 12 kg or 29 Feb 2024. */
  private static final Pattern WORDED_FIGURE =
      Pattern.compile(
          FIGURE + "(\\p{L}{1,9}(\\.?[- ]\\d{2,4})?)?|\\p{L}{3,9}\\.? \\d{1,2},? \\d{4}");

  private static final Pattern THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2}\\.\\d{3}");

  record Column(int position, String name, CellType type) {}

  /**
   * @param header whether the first row names the columns; null expects that, unless it has a
   *     figure
   */
  static CsvTable of(CsvFile file, @Nullable Boolean header) throws IOException {
    List<Row> all = file.rows();
    boolean named = !Boolean.FALSE.equals(header);
    int start = 0;
    if (named && all.stream().filter(row -> row.width() > 1).count() * 2 >= all.size()) {
      while (all.get(start).width() == 1) {
        start++;
      }
    }
    Row first = all.get(start);
    if (header == null && first.cells().stream().anyMatch(FIGURE.asMatchPredicate())) {
      throw new IOException(
          "Line %d of %s may be data or the columns' names. Say which with --no-header or --header"
              .formatted(first.line(), file.path()));
    }
    List<Row> rows = all.subList(named ? start + 1 : start, all.size());
    for (Row row : rows) {
      if (row.width() > first.cells().size()) {
        throw new IOException(
            "Line %d of %s has %d cells, and line %d has %d. Quote a value that holds the separator"
                .formatted(
                    row.line(), file.path(), row.width(), first.line(), first.cells().size()));
      }
    }
    return new CsvTable(columns(first, named, rows), rows, all.subList(0, start));
  }

  private static List<Column> columns(Row first, boolean named, List<Row> rows) {
    List<Column> columns = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (int i = 0; i < first.cells().size(); i++) {
      List<String> values = values(rows, i);
      if (!first.cell(i).isEmpty() || !values.isEmpty()) {
        String words =
            first.cell(i).toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}_]+", " ").strip();
        String name = named && !words.isEmpty() ? words.replace(' ', '_') : "c" + (i + 1);
        while (!taken.add(name)) {
          name += "_" + (i + 1);
        }
        columns.add(new Column(i, name, CellType.of(values)));
      }
    }
    return columns;
  }

  private static List<String> values(List<Row> rows, int column) {
    return rows.stream().map(row -> row.cell(column)).filter(cell -> !cell.isEmpty()).toList();
  }

  /** Lines that tell the user how the file was understood. */
  List<String> describe() {
    List<String> lines = new ArrayList<>();
    titles.forEach(row -> lines.add("Skipping line " + row.line() + ", a title"));
    lines.add(
        "Table %s (%s)".formatted(NAME, join(column -> column.name() + " " + column.type().sql())));
    for (Column column : columns) {
      oddOneOut(column)
          .ifPresent(
              row ->
                  lines.add(
                      "Warning: %s is text, since line %d is not spelled like 1234.5 or 2024-12-31"
                          .formatted(column.name(), row.line())));
      if (mayBeThousands(column)) {
        lines.add(
            "Warning: the points in %s are read as decimal points, not as thousands"
                .formatted(column.name()));
      }
    }
    return lines;
  }

  private boolean mayBeThousands(Column column) {
    List<String> pointed =
        values(rows, column.position()).stream().filter(value -> value.contains(".")).toList();
    return column.type() == CellType.DOUBLE
        && !pointed.isEmpty()
        && pointed.stream().allMatch(THOUSANDS.asMatchPredicate());
  }

  /** The row that made text of a column that mostly holds figures. */
  private Optional<Row> oddOneOut(Column column) {
    List<String> values = values(rows, column.position());
    if (column.type() != CellType.STRING
        || values.stream().filter(WORDED_FIGURE.asMatchPredicate()).count() * 2 < values.size()) {
      return Optional.empty();
    }
    return rows.stream()
        .filter(row -> !row.cell(column.position()).isEmpty())
        .filter(row -> CellType.of(List.of(row.cell(column.position()))) == CellType.STRING)
        .findFirst();
  }

  /** Goes by way of JSON, in which any text is safe. */
  void load(Connection connection, Path scratch) throws IOException, SQLException {
    Path file = scratch.resolve("input.json");
    ObjectMapper json = new ObjectMapper();
    try (Writer out = Files.newBufferedWriter(file)) {
      for (Row row : rows) {
        Map<String, String> cells = new HashMap<>();
        for (Column column : columns) {
          String cell = row.cell(column.position());
          if (!cell.isEmpty()) {
            cells.put("c" + column.position(), cell);
          }
        }
        out.write(json.writeValueAsString(cells) + "\n");
      }
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TEMPORARY TABLE cells (%s) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe'"
              .formatted(join(column -> "c" + column.position() + " string")));
      statement.execute("LOAD DATA LOCAL INPATH " + JarEntry.quote(file) + " INTO TABLE cells");
      statement.execute(
          "CREATE TABLE %s AS SELECT %s FROM cells".formatted(NAME, join(CsvTable::typed)));
    }
  }

  private static String typed(Column column) {
    return "CAST(c%d AS %s) AS `%s`"
        .formatted(column.position(), column.type().sql(), column.name());
  }

  private String join(Function<Column, String> text) {
    return columns.stream().map(text).collect(Collectors.joining(", "));
  }
}
