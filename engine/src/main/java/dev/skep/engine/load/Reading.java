package dev.skep.engine.load;

import dev.skep.engine.format.TableFormat;
import dev.skep.engine.load.CsvText.Style;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.model.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One way to read a file into a table: a separator and quotes, and what follows from them. */
final class Reading {
  private static final String BLANK_ROWS = "blank rows left out";

  private final CsvText text;
  private final Style style;
  private final TableFormat format;
  private final Layout layout;
  private final int usualWidth;
  private final boolean padded;
  private final String nullText;
  private final List<ColumnReading> columns;
  private final Set<String> remarks = new LinkedHashSet<>();
  private List<Integer> fields = List.of();
  private long unread;

  Reading(CsvText text, Style style, TableFormat format, Configuration conf) {
    this.text = text;
    this.style = style;
    this.format = format;
    this.layout = Layout.of(format, text.top(style), false);
    this.usualWidth = layout.usualWidth();
    this.padded = Layout.isPadded(layout.data());
    this.nullText = format.settings().getOrDefault("serialization.null.format", "\\N");
    this.columns =
        format.columns().stream().map(column -> new ColumnReading(format, conf, column)).toList();
  }

  /** Whether its first rows have the table's shape, so that the rest is worth reading. */
  boolean hasTablesShape() {
    Row header = layout.header();
    int width = columns.size();
    return (header != null && header.filled() > 1)
        || usualWidth == width
        || (usualWidth > width && layout.data().stream().allMatch(row -> row.width() <= width));
  }

  /**
   * Reads all of the file, and throws {@link Misfit} if it does not fit.
   *
   * @param partitionColumns how many of the last columns must be in the file
   */
  void fit(int partitionColumns) {
    if (layout.isGuess()) {
      throw new Misfit(layout.undeclared().orElseThrow());
    }
    fields = layout.fields();
    Row header = layout.header();
    int width =
        header != null
            ? Math.max(header.width(), Collections.max(fields) + 1)
            : Math.max(columns.size(), usualWidth);
    if (fields.subList(columns.size() - partitionColumns, columns.size()).stream()
        .anyMatch(at -> at == Layout.ABSENT || at >= usualWidth)) {
      throw new Misfit(Problem.noPartitionValues().at(layout.firstLine()));
    }
    if (text.hasEmptyLines()) {
      remarks.add(BLANK_ROWS);
    }
    forEachRow(row -> fit(row, width));
    Set<Spelling> proven = ColumnReading.proven(columns);
    for (ColumnReading column : columns) {
      column
          .settle(proven)
          .ifPresent(
              ambiguity -> {
                throw new Misfit(ambiguity);
              });
    }
  }

  private void fit(Row row, int width) {
    if (row.width() > width || (row.cells().size() == 1 && usualWidth > 1)) {
      throw new Misfit(
          row.line(),
          "has %d fields where the other lines have %d: %s"
              .formatted(
                  row.cells().size(),
                  width,
                  Problem.quote(String.join(Character.toString(style.separator()), row.cells()))),
          "Correct or remove the line. A value that holds the separator needs quotes.");
    }
    if (row.cells().size() < width) {
      remarks.add("NULL for the fields that short lines lack");
    }
    if (layout.header() == null && row.width() > columns.size()) {
      remarks.add("only the first " + columns.size() + " fields");
    }
    for (int i = 0; i < columns.size(); i++) {
      String cell = cell(row, i);
      if (cell != null
          && style.quote().isEmpty()
          && style.separator() != 1
          && RowCheck.isQuoted(cell)) {
        throw new Misfit(Problem.misplacedQuote(cell).at(row.line()));
      }
      if (cell != null && !columns.get(i).fits(row.line(), cell)) {
        if (!LoadCheck.isLenient(format)) {
          throw new Misfit(
              Problem.value(format.name(), columns.get(i).column(), cell).at(row.line()));
        }
        unread++;
      }
    }
  }

  /** How the file was read, for a notice. */
  String describe() {
    List<String> parts = new ArrayList<>();
    parts.add(
        "fields separated by "
            + Problem.quote(Character.toString(style.separator()))
            + (padded ? " and blanks" : ""));
    if (!style.quote().isEmpty() && text.most(style.quote().charAt(0)) > 0) {
      parts.add("quoted values");
    }
    Row header = layout.header();
    if (layout.firstLine() > 1) {
      parts.add("rows from line " + layout.firstLine());
    }
    if (header != null) {
      parts.add("a header in line " + header.line());
      IntStream.range(0, header.width())
          .filter(at -> !fields.contains(at))
          .forEach(at -> parts.add("no column for the field " + Problem.quote(header.cell(at))));
      IntStream.range(0, fields.size())
          .filter(i -> fields.get(i) == Layout.ABSENT)
          .forEach(i -> parts.add("NULL for the column " + format.columnNames().get(i)));
    }
    parts.addAll(remarks);
    columns.stream().flatMap(ColumnReading::remarks).forEach(parts::add);
    if (unread > 0) {
      parts.add(unread + " values that do not parse as NULL");
    }
    return String.join("; ", parts);
  }

  /** Why the file cannot be loaded if another reading fits as well. */
  Problem ambiguity(Reading other) {
    Row row = layout.top().getFirst();
    String separator = Character.toString(style.separator());
    return new Problem(
        row.line(),
        "is ambiguous: %s fits the table with %s and with %s as its separator"
            .formatted(
                Problem.quote(String.join(separator, row.cells())),
                Problem.quote(separator),
                Problem.quote(Character.toString(other.style.separator()))),
        "Declare the separator with FIELDS TERMINATED BY.");
  }

  /** The table that reads what {@link #write} wrote. Only the separators within values stay. */
  static Table rewritten(Table table) {
    Map<String, String> settings = new HashMap<>(TableFormat.of(table).settings());
    settings
        .keySet()
        .retainAll(
            Set.of(
                "collection.delim",
                "colelction.delim",
                "mapkey.delim",
                "serialization.null.format",
                "timestamp.formats",
                "hive.lazysimple.extended_boolean_literal"));
    settings.put("escape.delim", "\\");
    settings.put("serialization.escape.crlf", "true");
    return table.edited(
        draft -> {
          draft.properties.clear();
          draft.storage =
              StorageClauses.with(StorageClauses.TEXT, StorageClauses.TEXT.serde(), settings);
        });
  }

  /** Writes the rows as Hive's own delimited text. */
  void write(Writer out) {
    forEachRow(
        row -> {
          StringJoiner line = new StringJoiner("\1", "", "\1\n");
          for (int i = 0; i < columns.size(); i++) {
            String cell = cell(row, i);
            String value = cell == null ? null : columns.get(i).toHive(cell);
            boolean nested = format.columns().get(i).type().name().contains("<");
            line.add(
                value == null
                    ? nullText
                    : nested
                        ? escaped(value).replace(escaped(nullText), nullText)
                        : escaped(value));
          }
          try {
            out.write(line.toString());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static String escaped(String value) {
    return value.replace("\\", "\\\\").replace("\1", "\\\1").replace("\n", "\\n");
  }

  private void forEachRow(Consumer<Row> action) {
    text.forEach(
        style,
        row -> {
          // Empty rows are meant where a program wrote Hive's own separator, or no other rows.
          boolean isBlank =
              row.width() == 0
                  && style.separator() != 1
                  && (row.cells().size() == 1 || !layout.top().isEmpty());
          if (row.line() >= layout.firstLine() && isBlank) {
            remarks.add(BLANK_ROWS);
          } else if (row.line() >= layout.firstLine()) {
            action.accept(row);
          }
        });
  }

  private @Nullable String cell(Row row, int column) {
    int field = fields.get(column);
    if (field == Layout.ABSENT || field >= row.cells().size()) {
      return null;
    }
    String cell = padded ? row.cell(field).strip() : row.cell(field);
    return cell.equals(nullText) ? null : cell;
  }
}
