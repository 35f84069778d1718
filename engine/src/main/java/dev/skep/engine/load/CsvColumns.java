package dev.skep.engine.load;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.load.CsvText.Style;
import dev.skep.model.TableColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns of a CSV file: its header's names, and the narrowest types that lose nothing. */
final class CsvColumns {
  /** A type, and what its cells must look like. Leading zeros and long digits keep text text. */
  private record Candidate(String type, Pattern look) {
    Candidate(String type, String look) {
      this(type, Pattern.compile(look));
    }
  }

  private static final String WHOLE = "[-+]?(0|[1-9]\\d*)";
  private static final List<Candidate> CANDIDATES =
      List.of(
          new Candidate("int", WHOLE),
          new Candidate("bigint", WHOLE),
          new Candidate(
              "double",
              "(?i)[-+\u2212]?((?!0\\d|\\d{16})[\\d.,\u00A0\u202F]+(e[-+]?\\d\\d?)?|\\([\\d.,]+[.,]\\d+\\)|[\\d.,]+[.,]\\d+-|nan|inf(inity)?)"),
          new Candidate("boolean", "(?i)true|false"),
          new Candidate("date", "(?!\\d{4}-\\d+-\\d+\\D)[^:]*"),
          new Candidate("timestamp", ".*"));

  private record Trial(Pattern look, ColumnReading reading) {}

  /** One field, and the types that its cells have not ruled out. */
  private final class Field {
    private final String name;
    private final List<Trial> trials = new ArrayList<>();
    private long values;
    private long figures;
    private String oddOneOut = "";

    Field(String name) {
      this.name = name;
      for (Candidate candidate : CANDIDATES) {
        trials.add(
            new Trial(
                candidate.look(),
                new ColumnReading(
                    format, context.conf(), new TableColumn(name, candidate.type(), ""))));
      }
    }

    void see(long line, String cell) {
      if (ColumnReading.isNoValue(cell)) {
        return;
      }
      values++;
      figures += Layout.isFigure(cell) ? 1 : 0;
      if (trials.removeIf(
              trial -> !trial.look().matcher(cell).matches() || !trial.reading().fits(line, cell))
          && trials.isEmpty()) {
        oddOneOut = "line " + line + " has " + Problem.quote(cell);
      }
    }

    TableColumn column(Set<Spelling> proven) {
      if (values > 0 && !trials.isEmpty()) {
        Optional<Problem> ambiguity = trials.getFirst().reading().settle(proven);
        if (ambiguity.isEmpty()) {
          return trials.getFirst().reading().column();
        }
        context.warn(
            "%s is a string, since line %d %s."
                .formatted(name, ambiguity.get().line(), ambiguity.get().cause()));
      } else if (values > 0 && figures * 2 >= values) {
        context.warn("%s is a string, since %s.".formatted(name, oddOneOut));
      }
      return new TableColumn(name, "string", "");
    }
  }

  private final StatementContext context;
  private final TableFormat format;
  private final CsvText text;
  private final char separator;
  private long headerLines;

  CsvColumns(StatementContext context, CsvText text, TableFormat format) {
    this.context = context;
    this.format = format;
    this.text = text;
    String declared = format.settings().getOrDefault("field.delim", "");
    this.separator = declared.isEmpty() ? fittingSeparator() : declared.charAt(0);
  }

  /**
   * DuckDB's sniffer takes a decimal comma, or one in a title, for the separator. So each is read.
   */
  private char fittingSeparator() {
    TreeMap<Long, List<Character>> byFit = new TreeMap<>();
    for (char each : Dialect.SEPARATORS.toCharArray()) {
      for (Style style : text.most(each) == 0 ? List.<Style>of() : CsvText.styles(each, "\"")) {
        try {
          List<Row> top = text.top(style);
          int width = Layout.usualWidth(top, Short.MAX_VALUE);
          long even = top.stream().filter(row -> row.cells().size() == width).count();
          if (width > 1) {
            byFit.computeIfAbsent(even << Integer.SIZE | width, _ -> new ArrayList<>()).add(each);
          }
          break;
        } catch (Misfit _) {
          // It may have other quotes.
        }
      }
    }
    List<Character> best = byFit.isEmpty() ? List.of(',') : byFit.lastEntry().getValue();
    if (best.size() > 1) {
      throw new Misfit(
          1,
          "is ambiguous: its separator may be %s or %s"
              .formatted(
                  Problem.quote(best.get(0).toString()), Problem.quote(best.get(1).toString())),
          "Declare it with ROW FORMAT DELIMITED FIELDS TERMINATED BY.");
    }
    return best.getFirst();
  }

  char separator() {
    return separator;
  }

  /** How many lines stand above the data, once {@link #columns} has found out. */
  long headerLines() {
    return headerLines;
  }

  List<TableColumn> columns() {
    List<Style> styles = CsvText.styles(separator, "\"");
    try {
      return columns(styles.getFirst());
    } catch (Misfit usual) {
      for (Style style :
          usual.problem().isAboutQuotes() ? styles.subList(1, styles.size()) : List.<Style>of()) {
        try {
          return columns(style);
        } catch (Misfit _) {
          // The usual way's fault is the one to report.
        }
      }
      throw usual;
    }
  }

  private List<TableColumn> columns(Style style) {
    List<Row> top = text.top(style).stream().filter(row -> row.filled() > 0).toList();
    if (top.isEmpty()) {
      throw new Misfit(1, "is empty, as is the whole file", "Name a file that has rows.");
    }
    Row header = header(top);
    headerLines = header == null ? 0 : Math.max(header.line(), format.headerLines());
    Row first = header == null ? top.getFirst() : header;
    List<Field> fields = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (int i = 0; i < first.cells().size(); i++) {
      String words = header == null ? "" : Layout.words(header.cell(i));
      String name = words.isEmpty() ? "c" + (i + 1) : words;
      while (!taken.add(name)) {
        name += "_" + (i + 1);
      }
      fields.add(new Field(name));
    }
    text.forEach(
        style,
        row -> {
          if (row.line() <= headerLines) {
            return;
          }
          if (row.width() > fields.size()) {
            throw new Misfit(
                row.line(),
                "has %d fields, and line %d has %d"
                    .formatted(row.width(), first.line(), fields.size()),
                "A value that holds the separator needs quotes.");
          }
          for (int i = 0; i < row.width(); i++) {
            if (style.quote().isEmpty() && RowCheck.isQuoted(row.cell(i))) {
              throw new Misfit(Problem.misplacedQuote(row.cell(i)).at(row.line()));
            }
            fields.get(i).see(row.line(), row.cell(i).strip());
          }
        });
    while (fields.size() > first.width() && fields.getLast().values == 0) {
      fields.removeLast();
    }
    Set<Spelling> proven =
        ColumnReading.proven(
            fields.stream()
                .flatMap(field -> field.trials.stream().limit(1))
                .map(Trial::reading)
                .toList());
    return fields.stream().map(field -> field.column(proven)).toList();
  }

  private @Nullable Row header(List<Row> top) {
    boolean declared = format.settings().containsKey(Layout.HEADER_LINES);
    if (declared && format.headerLines() == 0) {
      return null;
    }
    int width = Layout.usualWidth(top, Short.MAX_VALUE);
    int index = 0;
    while (index + 1 < top.size()
        && (top.get(index).line() < format.headerLines() || isTitle(top, index, width))) {
      index++;
    }
    Row header = top.get(index);
    if (!declared && hasFigure(header)) {
      throw new Misfit(
          header.line(),
          "may be a row or the columns' names",
          "Say which with TBLPROPERTIES ('%s'='0') or '%d'."
              .formatted(Layout.HEADER_LINES, header.line()));
    }
    return header;
  }

  /** A lone cell above wider rows, or a few words above a full row of words that heads figures. */
  private static boolean isTitle(List<Row> top, int index, int width) {
    Row row = top.get(index);
    Row next = top.get(index + 1);
    return (width > 1 && row.width() == 1 && top.stream().anyMatch(other -> other.width() > 1))
        || (row.cells().size() < width && row.cell(0).startsWith("#"))
        || (row.filled() < next.filled()
            && !row.cell(0).isBlank()
            && !hasFigure(next)
            && top.stream().skip(index + 2L).anyMatch(CsvColumns::hasFigure));
  }

  private static boolean hasFigure(Row row) {
    return row.cells().stream().anyMatch(Layout::isFigure);
  }
}
