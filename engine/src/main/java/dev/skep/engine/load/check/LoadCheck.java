package dev.skep.engine.load.check;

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

  /** The table property that, when false, lets any file be loaded as it is. */
  static final String ENABLED = "skep.load.check";

  private final StatementContext context;
  private final TableReader reader;
  private final Table table;
  private final TableFormat format;
  private final FileSystems files;
  private final boolean endsInPartitionColumns;

  /**
   * @param endsInPartitionColumns whether the table's last columns stand for partition columns
   */
  public LoadCheck(
      StatementContext context, TableReader reader, Table table, boolean endsInPartitionColumns) {
    this.endsInPartitionColumns = endsInPartitionColumns;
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
    if ("false".equalsIgnoreCase(format.settings().get(ENABLED))) {
      return;
    }
    String refusal = "Cannot load " + name + " into " + table.name() + ": ";
    try {
      Optional<Problem> problem = problem(file, warning -> context.warn(name + ": " + warning));
      if (problem.isPresent()) {
        throw new SkepException(
            ErrorCode.BAD_DATA,
            refusal
                + "line "
                + problem.get().line()
                + " "
                + problem.get().cause()
                + ".\n"
                + problem.get().fix());
      }
    } catch (IOException e) {
      throw new SkepException(ErrorCode.BAD_DATA, refusal + Failures.reason(e), e);
    }
    if (Dialect.of(format, context.conf()).isEmpty()) {
      readAsTable(file, refusal);
    }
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

  private Optional<Problem> problem(TableFile file, Consumer<String> warn) throws IOException {
    FileStart start = FileStart.read(files, file);
    if (!format.isText()) {
      start.requireFormatOf(format);
      return Optional.empty();
    }
    Optional<Problem> problem = start.textProblem(format, table.location() != null);
    if (problem.isPresent()) {
      return problem;
    }
    Optional<Dialect> dialect = Dialect.of(format, context.conf());
    LineScan scan = new LineScan(context, files, format, file);
    if (dialect.isEmpty()) {
      return scan.run(() -> _ -> null);
    }
    FirstLines first = FirstLines.read(files, format, dialect.get(), file);
    problem = first.problem(warn);
    if (problem.isPresent()) {
      return problem;
    }
    if (endsInPartitionColumns && first.usualWidth() < format.columns().size()) {
      return Optional.of(
          new Problem(
              format.headerLines() + 1L,
              "has too few fields to end in the values of the partition columns",
              "Add PARTITION (column=value) to the statement."));
    }
    RowCheck.Tally tally = new RowCheck.Tally();
    problem =
        scan.run(
            () -> new RowCheck(format, context.conf(), dialect.get(), first.usualWidth(), tally));
    if (problem.isEmpty()) {
      tally.report(format, warn);
    }
    return problem;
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
