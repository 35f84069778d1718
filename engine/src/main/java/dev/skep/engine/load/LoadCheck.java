package dev.skep.engine.load;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.table.TableReader;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Checks that a file will be read as its author meant it. Hive would give NULLs without a word. */
public final class LoadCheck {
  /** The table property that lets values which do not parse be loaded as NULL. */
  static final String UNPARSABLE_AS_NULL = "skep.load.unparsable.as.null";

  /** The table property, and the setting, that when false lets any file be loaded as it is. */
  public static final String ENABLED = "skep.load.check";

  private final StatementContext context;
  private final TableReader reader;
  private final Table table;
  private final TableFormat format;
  private final FileSystems files;
  private final int partitionColumns;

  /**
   * @param partitionColumns how many of the table's last columns stand for partition columns
   */
  public LoadCheck(
      StatementContext context, TableReader reader, Table table, int partitionColumns) {
    this.partitionColumns = partitionColumns;
    this.context = context;
    this.reader = reader;
    this.table = table;
    this.format = TableFormat.of(table).withColumns(reader.columns(table));
    this.files = new FileSystems(context);
  }

  /**
   * Reads all of the file, and throws with the line, the cause and the fix if it does not fit.
   *
   * @param name what messages call the file
   */
  public void check(TableFile file, String name) {
    examine(file, name, false);
  }

  /** The same, but a file that fits in one other way is rewritten for {@link #rewritten}. */
  public Optional<TableFile> checkOrRewrite(TableFile file, String name) {
    return examine(file, name, true);
  }

  /** The table as its rewritten files have it. */
  public static Table rewritten(Table table, TableReader reader) {
    return Reading.rewritten(table.edited(draft -> draft.columns = reader.columns(table)));
  }

  private Optional<TableFile> examine(TableFile file, String name, boolean mayRewrite) {
    if ("false".equalsIgnoreCase(format.settings().get(ENABLED))) {
      return Optional.empty();
    }
    String refusal = "Cannot load " + name + " into " + table.name() + ": ";
    Consumer<String> warn = warning -> context.warn(name + ": " + warning);
    try {
      Optional<Dialect> dialect = Dialect.of(format, context.conf());
      if (dialect.isPresent()) {
        return delimited(file, dialect.get(), mayRewrite, warn);
      }
      FileStart start = FileStart.read(files, file);
      if (format.isText()) {
        start.requireText();
        refuse(start.encodingProblem(format, table.location() != null));
        refuse(new LineScan(context, files, format, file).run(() -> _ -> null));
      } else {
        start.requireFormatOf(format);
      }
    } catch (Misfit e) {
      throw new SkepException(ErrorCode.BAD_DATA, refusal + e.problem().text(), e);
    } catch (IOException e) {
      throw new SkepException(ErrorCode.BAD_DATA, refusal + Failures.reason(e), e);
    }
    readAsTable(file, refusal);
    return Optional.empty();
  }

  static String setProperty(String table, String key, Object value) {
    return "ALTER TABLE %s SET TBLPROPERTIES ('%s'='%s')".formatted(table, key, value);
  }

  static String allowNulls(String table) {
    return "To load such values as NULL on purpose: "
        + setProperty(table, UNPARSABLE_AS_NULL, true);
  }

  static boolean isLenient(TableFormat format) {
    return Boolean.parseBoolean(format.settings().get(UNPARSABLE_AS_NULL));
  }

  private Optional<TableFile> delimited(
      TableFile file, Dialect dialect, boolean mayRewrite, Consumer<String> warn)
      throws IOException {
    FileStart start = FileStart.read(files, file);
    start.requireText();
    Optional<Problem> problem = start.encodingProblem(format, table.location() != null);
    if (start.wideEncoding().isEmpty()) {
      refuse(problem);
    }
    FirstLines first = FirstLines.read(files, format, dialect, file);
    problem = problem.or(first::problem);
    if (problem.isEmpty() && partitionColumns > 0 && first.usualWidth() < format.columns().size()) {
      problem = Optional.of(Problem.noPartitionValues().at(format.headerLines() + 1L));
    }
    RowCheck.Tally tally = new RowCheck.Tally();
    if (problem.isEmpty()) {
      int width = first.usualWidth();
      problem =
          new LineScan(context, files, format, file)
              .run(() -> new RowCheck(format, context.conf(), dialect, width, tally));
    }
    if (problem.isPresent() && mayRewrite) {
      var readings = new Readings(context, reader.execution(), format, dialect, partitionColumns);
      return Optional.of(readings.rewrite(file, problem.get(), first.separator(), warn));
    }
    refuse(problem);
    first.skippedRow().ifPresent(warn);
    tally.report(format, warn);
    return Optional.empty();
  }

  private static void refuse(Optional<Problem> problem) {
    if (problem.isPresent()) {
      throw new Misfit(problem.get());
    }
  }

  /** Formats that have no fields to look at are held to their own reader. */
  private void readAsTable(TableFile file, String refusal) {
    try {
      reader.check(table, file, isLenient(format));
    } catch (SkepException e) {
      if (e.code() != ErrorCode.BAD_DATA) {
        throw e;
      }
      String copy = "(file:)?" + Pattern.quote(file.location().replaceFirst("^file:", ""));
      String cause =
          e.detail()
              .replaceFirst("^(Cannot read|In) " + copy + "[:,] ", "")
              .replaceAll(copy, "the file");
      throw new SkepException(
          ErrorCode.BAD_DATA,
          refusal
              + cause
              + (isLenient(format) || !cause.contains("NULL")
                  ? ""
                  : "\n" + allowNulls(format.name())),
          e);
    }
  }
}
