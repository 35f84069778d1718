package dev.skep.engine.load.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Lines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What the top of a file shows of its layout: its separator, a title, a header. */
final class FirstLines {
  private static final int SAMPLE_LINES = 100;
  private static final int MOST_TITLE_LINES = 20;
  private static final String SEPARATORS = ",;\t|\1";

  /** These also occur within values, so they must give exactly the table's columns. */
  private static final String WEAK_SEPARATORS = ": ";

  private static final Pattern FIGURE = Pattern.compile("[-+]?\\d[-+\\d.,:/ TeE]*");
  private static final Pattern LABEL =
      Pattern.compile("(?i)(?!(null|n/?a|nan|none|true|false)$)[\\p{L}_#].*");

  private final TableFormat format;
  private final Dialect dialect;
  private final List<byte[]> lines;
  private final List<List<String>> rows;
  private final List<String> names;
  private final int skipped;

  private FirstLines(TableFormat format, Dialect dialect, List<byte[]> lines) {
    this.format = format;
    this.dialect = dialect;
    this.lines = lines;
    this.rows =
        lines.stream().map(line -> new Cells(dialect).split(line, 0, line.length).bare()).toList();
    this.names = format.columns().stream().map(column -> normal(column.name())).toList();
    this.skipped = Math.min(format.headerLines(), lines.size());
  }

  static FirstLines read(FileSystems files, TableFormat format, Dialect dialect, TableFile file)
      throws IOException {
    Map<String, String> settings = new HashMap<>(format.settings());
    settings.keySet().removeIf(key -> key.startsWith("skip."));
    List<byte[]> sample = new ArrayList<>();
    try (Lines lines =
        Lines.open(
            files,
            new TableFormat(format.name(), format.storage(), format.columns(), settings),
            file)) {
      while (sample.size() - SAMPLE_LINES < format.headerLines() && lines.next()) {
        sample.add(Arrays.copyOfRange(lines.bytes(), lines.start(), lines.end()));
      }
      int footer = lines.next() ? 0 : Math.min(format.footerLines(), sample.size());
      return new FirstLines(format, dialect, sample.subList(0, sample.size() - footer));
    }
  }

  /** How many fields most lines have. */
  int usualWidth() {
    return usualWidth(dialect);
  }

  Optional<Problem> problem(Consumer<String> warn) {
    return otherSeparator().or(this::undeclaredTop).or(() -> declaredHeader(warn));
  }

  private Optional<Problem> otherSeparator() {
    int width = usualWidth();
    if (names.size() == 1 || width >= names.size()) {
      return Optional.empty();
    }
    String candidates = SEPARATORS + (width == 1 ? WEAK_SEPARATORS : "");
    return candidates
        .chars()
        .filter(other -> usualWidth(Dialect.csv((char) other)) == names.size())
        .boxed()
        .findFirst()
        .or(
            () ->
                SEPARATORS
                    .chars()
                    .filter(other -> width == 1 && usualWidth(Dialect.csv((char) other)) > 1)
                    .boxed()
                    .findFirst())
        .filter(other -> other != dialect.separator())
        .map(other -> separatedBy(Dialect.csv((char) other.intValue())));
  }

  private Problem separatedBy(Dialect found) {
    String separator = found.quotedSeparator();
    return new Problem(
        skipped + 1L,
        "has fields separated by %s, and the table's separator is %s"
            .formatted(separator, dialect.quotedSeparator()),
        dialect.hasQuotes()
            ? "Declare it: ALTER TABLE %s SET SERDEPROPERTIES ('separatorChar'=%s)"
                .formatted(format.name(), separator)
            : "Create the table with ROW FORMAT DELIMITED FIELDS TERMINATED BY %s, or run ALTER TABLE %s SET SERDEPROPERTIES ('field.delim'=%s)"
                .formatted(separator, format.name(), separator));
  }

  private Optional<Problem> undeclaredTop() {
    int firstRow = firstRow();
    if (firstRow == skipped) {
      return Optional.empty();
    }
    String what =
        filled(skipped) == 0
            ? "an empty line above the data"
            : filled(skipped) == 1 && names.size() > 1 ? "a title" : "a header";
    return Optional.of(
        new Problem(
            skipped + 1L,
            "is %s, not a row: %s"
                .formatted(what, Problem.quote(new String(lines.get(skipped), UTF_8))),
            "Skip it: "
                + LoadCheck.setProperty(format.name(), "skip.header.line.count", firstRow)
                + ". If it is a row after all, set '"
                + LoadCheck.ENABLED
                + "'='false'."));
  }

  /** The index of the first line that is neither title nor header. */
  private int firstRow() {
    int end = Math.min(rows.size(), skipped + MOST_TITLE_LINES);
    for (int index = skipped; index < end; index++) {
      if (namesColumns(rows.get(index)) && (index == skipped || names.size() > 1)) {
        // Further down, it is a header only if no full row stands above it.
        boolean repeated =
            IntStream.range(skipped, index)
                .anyMatch(above -> filled(above) >= Math.max(3, names.size()));
        if (!repeated) {
          return index + 1;
        }
      }
    }
    if (LoadCheck.isLenient(format)) {
      return skipped;
    }
    int index = skipped;
    while (index < end && names.size() > 1 && isTitle(index)) {
      index++;
    }
    if (index < end && labelsFigures(index)) {
      return index + 1;
    }
    boolean standsOut =
        index < end
            && !dialect.isHivesOwn()
            && IntStream.range(index, rows.size()).allMatch(row -> filled(row) != 1);
    return standsOut ? index : skipped;
  }

  private boolean isTitle(int index) {
    return filled(index) == 0
        || (filled(index) == 1 && LABEL.matcher(rows.get(index).getFirst()).matches());
  }

  private boolean namesColumns(List<String> row) {
    long inPlace =
        IntStream.range(0, Math.min(row.size(), names.size()))
            .filter(i -> normal(row.get(i)).equals(names.get(i)))
            .count();
    return inPlace * 2 > names.size() || isPermutation(row);
  }

  private boolean isPermutation(List<String> row) {
    return new HashSet<>(row.stream().map(FirstLines::normal).toList()).containsAll(names);
  }

  /** Whether the line is all words, and one of them stands above nothing but numbers or dates. */
  private boolean labelsFigures(int index) {
    List<String> row = rows.get(index);
    List<List<String>> below = rows.subList(index + 1, rows.size());
    return below.size() > 1
        && row.size() > 1
        && row.stream().allMatch(LABEL.asMatchPredicate())
        && IntStream.range(0, row.size())
            .anyMatch(
                field ->
                    below.stream()
                        .allMatch(
                            other ->
                                field < other.size()
                                    && FIGURE.matcher(other.get(field)).matches()));
  }

  private Optional<Problem> declaredHeader(Consumer<String> warn) {
    if (skipped == 0) {
      return Optional.empty();
    }
    List<String> header = rows.get(skipped - 1);
    List<String> given = header.stream().map(FirstLines::normal).toList();
    for (int field = 0; field < given.size(); field++) {
      int column = names.indexOf(given.get(field));
      if (column >= 0
          && column != field
          && (column >= given.size() || !given.get(column).equals(names.get(column)))) {
        return Optional.of(
            new Problem(
                skipped,
                "has %s as field %d, and the table has it as column %d"
                    .formatted(Problem.quote(header.get(field)), field + 1, column + 1),
                "Fields are read by position. Create the table with its columns in the file's order."));
      }
    }
    if (header.size() == names.size() && header.stream().anyMatch(FIGURE.asMatchPredicate())) {
      warn.accept("line " + skipped + " looks like a row, but 'skip.header.line.count' skips it.");
    }
    return Optional.empty();
  }

  private int usualWidth(Dialect candidate) {
    Cells cells = new Cells(candidate);
    return lines.stream()
        .skip(skipped)
        .filter(line -> line.length > 0)
        .collect(groupingBy(line -> cells.split(line, 0, line.length).count(), counting()))
        .entrySet()
        .stream()
        .max(
            Map.Entry.<Integer, Long>comparingByValue()
                .thenComparingInt(entry -> -Math.abs(entry.getKey() - names.size())))
        .map(Map.Entry::getKey)
        .orElse(names.size());
  }

  private long filled(int index) {
    return rows.get(index).stream().filter(field -> !field.isEmpty()).count();
  }

  /** A header may spell order_id as "Order ID", or as Beeline does: orders.order_id. */
  private static String normal(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replaceFirst("^[a-z_]\\w*\\.(?=[a-z_])", "")
        .replaceAll("[^\\p{L}\\p{N}]", "");
  }
}
