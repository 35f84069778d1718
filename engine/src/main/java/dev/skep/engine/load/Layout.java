package dev.skep.engine.load;

import dev.skep.engine.format.TableFormat;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the top of a file shows, beside a table's columns: where the data begins, and its header.
 *
 * @param top the first rows that are not blank
 * @param firstLine the lines before it are no data
 * @param isGuess whether those lines could also be rows of the table
 */
record Layout(
    TableFormat format, List<Row> top, @Nullable Row header, long firstLine, boolean isGuess) {
  static final String HEADER_LINES = "skip.header.line.count";
  static final int TOP_ROWS = 100;
  static final int ABSENT = -1;
  private static final Pattern FIGURE = Pattern.compile("\\s*[-+]?\\d[-+\\d.,:/ TeE]*");
  private static final Pattern LABEL =
      Pattern.compile("(?is)\\s*+(?!(null|n/?a|nan|none|true|false)$)[\\p{L}_#].*");

  /**
   * @param byNameOnly whether only the columns' names make a header
   */
  static Layout of(TableFormat format, List<Row> rows, boolean byNameOnly) {
    List<Row> top = rows.stream().filter(row -> row.filled() > 0).toList();
    int declared = format.headerLines();
    int width = format.columns().size();
    boolean isBelowFullRow = false;
    for (Row row : top) {
      long named = positions(format, row).stream().filter(at -> at != ABSENT).count();
      if (isBelowFullRow && format.settings().containsKey(HEADER_LINES)) {
        break;
      }
      if (named * 2 > width
          || (named == row.filled() && (named > 1 || (width == 2 && row.cell(0).isBlank())))) {
        return new Layout(format, top, row, Math.max(declared, row.line()) + 1, isBelowFullRow);
      }
      boolean mayBeTitle =
          width > 1
              && !isFigure(row.cell(0))
              && (row.filled() < Math.max(3, width) || row.cell(0).startsWith("#"));
      if (row.line() > declared && !mayBeTitle) {
        break;
      }
      isBelowFullRow |=
          row.line() > declared && row.filled() >= width && !row.cell(0).startsWith("#");
    }
    if (byNameOnly || format.settings().containsKey(HEADER_LINES)) {
      Row header = top.stream().filter(row -> row.line() == declared).findAny().orElse(null);
      return new Layout(format, top, header, declared + 1L, false);
    }
    return unnamed(format, top);
  }

  /** Titles are lone words, and a header is words of which one stands above numbers or dates. */
  private static Layout unnamed(TableFormat format, List<Row> top) {
    int index = 0;
    while (format.columns().size() > 1
        && index < top.size()
        && top.get(index).filled() == 1
        && isLabel(top.get(index).cell(0))) {
      index++;
    }
    if (index + 1 < top.size()) {
      Row row = top.get(index);
      List<Row> below = top.subList(index + 1, top.size());
      int words =
          row.cells().stream().limit(row.width()).allMatch(Layout::isLabel) ? row.width() : 0;
      boolean isNoRow = IntStream.range(0, words).anyMatch(field -> isTyped(format, field));
      if (isNoRow
          || (words > 1
              && below.size() > 1
              && IntStream.range(0, words)
                  .anyMatch(
                      field -> below.stream().allMatch(other -> isFigure(other.cell(field)))))) {
        return new Layout(format, top, row, row.line() + 1, !isNoRow);
      }
    }
    boolean standsOut =
        index > 0
            && index < top.size()
            && top.stream().skip(index).allMatch(row -> row.filled() > 1);
    return new Layout(
        format, top, null, standsOut ? top.get(index).line() : 1, standsOut && !isTyped(format, 0));
  }

  /** How many fields most rows have. */
  static int usualWidth(List<Row> rows, int expected) {
    return rows.stream()
        .collect(Collectors.groupingBy(row -> row.cells().size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(
            Map.Entry.<Integer, Long>comparingByValue()
                .thenComparingInt(entry -> -Math.abs(entry.getKey() - expected)))
        .map(Map.Entry::getKey)
        .orElse(expected);
  }

  int usualWidth() {
    return usualWidth(data(), format.columns().size());
  }

  List<Row> data() {
    return top.stream().filter(row -> row.line() >= firstLine).toList();
  }

  /** Whether a blank follows each separator. The reader has dropped those before quotes. */
  static boolean isPadded(List<Row> rows) {
    return !rows.isEmpty()
        && IntStream.range(1, rows.getFirst().cells().size())
            .anyMatch(field -> rows.stream().allMatch(row -> row.cell(field).startsWith(" ")))
        && rows.stream()
                .flatMap(row -> row.cells().stream().skip(1))
                .mapToInt(cell -> cell.startsWith(" ") ? 1 : -1)
                .sum()
            >= 0;
  }

  /** Why the lines above the data, or the order of the fields, are not as the table declares. */
  Optional<Problem> undeclared() {
    if (firstLine - 1 > format.headerLines()) {
      Row first =
          top.stream().filter(row -> row.line() > format.headerLines()).findFirst().orElseThrow();
      return Optional.of(
          new Problem(
              first.line(),
              "%s %s: %s"
                  .formatted(
                      isGuess ? "may be a row or" : "is",
                      first.equals(header) ? "a header" : "a title",
                      Problem.quote(String.join(",", first.cells()))),
              "Skip it: %s. If it is a row, set that property to '0'."
                  .formatted(LoadCheck.setProperty(format.name(), HEADER_LINES, firstLine - 1))));
    }
    return moved();
  }

  /** For each column its field, or {@link #ABSENT}. Throws if the header leaves that open. */
  List<Integer> fields() {
    int width = format.columns().size();
    List<Integer> inOrder = IntStream.range(0, width).boxed().toList();
    if (header == null
        || (moved().isEmpty() && header.width() <= width && width <= header.cells().size())) {
      return inOrder;
    }
    List<Integer> fields = positions(format, header);
    if (fields.contains(ABSENT)
        && fields.stream().filter(at -> at != ABSENT).count() < header.filled()) {
      throw new Misfit(
          header.line(),
          "is a header that does not name the column "
              + format.columnNames().get(fields.indexOf(ABSENT))
              + ", and has other fields than the table",
          "Give the header the columns' names, or create the table with LIKE FILE.");
    }
    return fields;
  }

  private Optional<Problem> moved() {
    List<Integer> fields = header == null ? List.of() : positions(format, header);
    return IntStream.range(0, fields.size())
        .filter(column -> fields.get(column) != ABSENT && fields.get(column) != column)
        .boxed()
        .findFirst()
        .map(
            column ->
                new Problem(
                    firstLine - 1,
                    "has %s as field %d, and the table has it as column %d"
                        .formatted(
                            format.columnNames().get(column), fields.get(column) + 1, column + 1),
                    "Create the table with its columns in the file's order."));
  }

  /** A header may spell order_id as "Order ID", or as Beeline does: orders.order_id. */
  private static List<Integer> positions(TableFormat format, Row row) {
    List<String> whole = row.cells().stream().map(Layout::letters).toList();
    List<String> last =
        row.cells().stream()
            .map(cell -> letters(cell.replaceFirst("^[a-z_]\\w*\\.(?=[a-z_])", "")))
            .toList();
    List<Integer> positions = new ArrayList<>();
    for (String column : format.columnNames()) {
      String name = letters(column);
      List<String> given = whole.contains(name) ? whole : last;
      int own = positions.size();
      positions.add(
          name.isEmpty()
              ? ABSENT
              : own < given.size() && given.get(own).equals(name) ? own : given.indexOf(name));
    }
    return positions;
  }

  private static String letters(String name) {
    return words(name).replace("_", "");
  }

  /** A header's cell as a column's name. */
  static String words(String cell) {
    return Normalizer.normalize(cell, Normalizer.Form.NFC)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", " ")
        .strip()
        .replace(' ', '_');
  }

  /** Whether no word is a value of the column. */
  static boolean isTyped(TableFormat format, int column) {
    return column < format.columns().size()
        && !format
            .columns()
            .get(column)
            .type()
            .name()
            .matches("string|binary|boolean|(var)?char.*|.*<.*");
  }

  static boolean isFigure(String cell) {
    return FIGURE.matcher(cell).matches();
  }

  private static boolean isLabel(String cell) {
    return LABEL.matcher(cell).matches();
  }
}
