package dev.skep.engine.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Lines;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * A text file as DuckDB's CSV reader cuts it into cells. That reader loses cells unless it is
 * strict, and is then upset by mixed line ends, so it gets a copy in UTF-8 with line feeds.
 */
final class CsvText {
  private static final int ROW_BYTES = 16 << 20;
  private static final Pattern FAULT =
      Pattern.compile("(?s)on Line: (\\d+)\nOriginal Line: \\s*([^\n]*)");

  /** The quote and its escape are empty where nothing is quoted. */
  record Style(char separator, String quote, String escape) {}

  private final Execution execution;
  private final Path path;
  private final List<String> firstLines = new ArrayList<>();

  /** DuckDB passes over these, and gives no line numbers. */
  private final BitSet emptyLines = new BitSet();

  /**
   * The copy's last line. DuckDB ends quietly at a quote that is never closed, and so misses it.
   */
  private final String end = UUID.randomUUID().toString();

  CsvText(StatementContext context, Execution execution, TableFormat format, TableFile file)
      throws IOException {
    this.execution = execution;
    this.path = scratchFile(context);
    FileSystems files = new FileSystems(context);
    Map<String, String> settings = new HashMap<>(format.settings());
    settings.remove(Layout.HEADER_LINES);
    FileStart start = FileStart.read(files, file);
    start.requireText();
    start.wideEncoding().ifPresent(name -> settings.put("serialization.encoding", name));
    var whole = new TableFormat(format.name(), format.storage(), format.columns(), settings);
    try (Lines lines = Lines.open(files, whole, file);
        OutputStream out = new BufferedOutputStream(Files.newOutputStream(path))) {
      while (lines.next()) {
        context.checkCancelled();
        int length = lines.end() - lines.start();
        if (!Utf8.isWellFormed(lines.bytes(), lines.start(), length)) {
          throw new Misfit(Problem.notUtf8(format.name()).at(lines.number()));
        }
        if (length == 0) {
          emptyLines.set(Math.toIntExact(lines.number()));
        } else if (firstLines.size() < Layout.TOP_ROWS) {
          firstLines.add(new String(lines.bytes(), lines.start(), length, UTF_8));
        }
        out.write(lines.bytes(), lines.start(), length);
        out.write('\n');
      }
      out.write((end + "\n").getBytes(UTF_8));
    }
  }

  /** A file that lasts as long as the statement. */
  static Path scratchFile(StatementContext context) throws IOException {
    Path path = Files.createTempFile("load", ".txt");
    context.own(() -> Files.deleteIfExists(path));
    return path;
  }

  /** The ways to quote, the most usual first. */
  static List<Style> styles(char separator, String quote) {
    return List.of(
        new Style(separator, quote, quote),
        new Style(separator, quote, "\\"),
        new Style(separator, "", ""));
  }

  /** The most times that a character occurs in one of the first lines. */
  int most(char character) {
    return firstLines.stream().mapToInt(CharMatcher.is(character)::countIn).max().orElse(0);
  }

  boolean hasEmptyLines() {
    return !emptyLines.isEmpty();
  }

  boolean holds(char character) throws IOException {
    try (Stream<String> lines = Files.lines(path)) {
      return lines.anyMatch(line -> line.indexOf(character) >= 0);
    }
  }

  List<Row> top(Style style) {
    List<Row> rows = new ArrayList<>();
    read(style, " LIMIT " + Layout.TOP_ROWS, rows::add);
    return rows;
  }

  void forEach(Style style, Consumer<Row> action) {
    read(style, "", action);
  }

  private void read(Style style, String limit, Consumer<Row> action) {
    // With room for rows that span lines. A cell that a row lacks is NULL, and no other is.
    int width = 2 * most(style.separator()) + 8;
    String sql =
        """
        SELECT * FROM read_csv(%s, auto_detect=false, header=false, delim=%s, quote=%s, escape=%s, new_line='\\n',
          columns={%s}, nullstr='no%s', null_padding=true, parallel=false, strict_mode=true,
          hive_partitioning=false, max_line_size=%d, buffer_size=%d)"""
            .formatted(
                SqlText.string(path.toString()),
                SqlText.string(Character.toString(style.separator())),
                SqlText.string(style.quote()),
                SqlText.string(style.escape()),
                IntStream.range(0, width)
                    .mapToObj(i -> "c" + i + ": 'VARCHAR'")
                    .collect(Collectors.joining(", ")),
                end,
                ROW_BYTES,
                2 * ROW_BYTES);
    Cursor cursor = new Cursor(action);
    try {
      execution.stream(
          sql + limit, Collections.nCopies(width, TypeInfoFactory.stringTypeInfo), cursor::take);
    } catch (SkepException e) {
      if (e.code() != ErrorCode.BAD_DATA) {
        throw e;
      }
      Matcher fault = FAULT.matcher(e.detail());
      boolean placed = fault.find();
      String excerpt = placed ? fault.group(2) : "";
      Problem problem =
          e.detail().contains("Maximum line size")
              ? Problem.of(
                  "is longer than the limit of " + (ROW_BYTES >> 20) + " MiB",
                  "Load the data as JSON or Parquet.")
              : e.detail().contains("Number of Columns")
                  ? Problem.of(
                      "has too many fields: " + Problem.quote(excerpt),
                      "A value that holds the separator needs quotes.")
                  : Problem.misplacedQuote(excerpt);
      throw new Misfit(problem.at(placed ? Long.parseLong(fault.group(1)) : cursor.nextLine));
    }
    if (limit.isEmpty() && !cursor.isAtEnd()) {
      throw new Misfit(cursor.last.line(), "opens a quote that is not closed", "Correct the line.");
    }
  }

  private final class Cursor {
    private final Consumer<Row> action;

    /** Held back until another row shows that it was not cut short. */
    private Row last = new Row(0, List.of());

    private int nextLine = 1;

    Cursor(Consumer<Row> action) {
      this.action = action;
    }

    void take(VectorReader[] columns, int rows) {
      for (int row = 0; row < rows; row++) {
        int line = emptyLines.nextClearBit(nextLine);
        nextLine = line + 1;
        List<String> cells = new ArrayList<>();
        for (int i = 0; i < columns.length && !columns[i].isNull(row); i++) {
          cells.add(String.valueOf(columns[i].read(row)));
          nextLine += CharMatcher.is('\n').countIn(cells.getLast());
        }
        if (last.line() > 0) {
          action.accept(last);
        }
        last = new Row(line, cells);
      }
    }

    boolean isAtEnd() {
      return last.cells().equals(List.of(end));
    }
  }
}
