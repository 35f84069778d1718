package dev.skep.server.shell;

import dev.skep.jdbc.StatementMonitor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Runs one statement, and prints its rows to the output and all else to the messages. */
public final class ResultPrinter {
  private final Output out;
  private final PrintStream messages;
  private final boolean header;
  private final boolean raw;
  private Format format;
  private volatile @Nullable Statement running;

  /** Prints tables. */
  public ResultPrinter(OutputStream out, PrintStream messages) {
    this(out, messages, Format.TABLE, /* header= */ true, /* raw= */ false);
  }

  ResultPrinter(
      OutputStream out, PrintStream messages, Format format, boolean header, boolean raw) {
    this.out = new Output(out);
    this.messages = messages;
    this.format = format;
    this.header = header;
    this.raw = raw;
  }

  void setFormat(Format format) {
    this.format = format;
  }

  /** Gives a line that sums it up, such as {@code 3 rows (0.02 s)}. */
  public String run(Connection connection, String sql, boolean showRows)
      throws SQLException, IOException {
    try (Statement statement = connection.createStatement();
        StatementWatch watch =
            new StatementWatch(statement.unwrap(StatementMonitor.class), messages)) {
      running = statement;
      try {
        boolean hasRows = statement.execute(sql);
        watch.endProgress();
        long count =
            hasRows ? read(statement.getResultSet(), showRows) : statement.getLargeUpdateCount();
        String rows = count + (count == 1 ? " row" : " rows");
        String outcome = hasRows ? rows : count > 0 ? rows + " written" : "OK";
        return String.format(Locale.ROOT, "%s (%.2f s)", outcome, watch.seconds());
      } finally {
        running = null;
        out.flush();
        watch.endProgress();
        for (SQLWarning next = statement.getWarnings();
            next != null;
            next = next.getNextWarning()) {
          Shell.say(messages, "Warning: " + next.getMessage());
        }
      }
    }
  }

  /** Cancels the running statement, if there is one. Safe on any thread. */
  void cancel() {
    Statement statement = running;
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException ignored) {
      // It has just ended, or its own thread is about to report the same trouble.
    }
  }

  private long read(ResultSet result, boolean show) throws SQLException, IOException {
    if (!show) {
      long count = 0;
      while (result.next()) {
        count++;
      }
      return count;
    }
    Cells cells = new Cells(result);
    return switch (format) {
      case TABLE -> new TablePrinter(cells, out).print(header);
      case CSV, TSV -> printDelimited(cells);
      case JSON -> JsonPrinter.print(cells, out);
    };
  }

  private long printDelimited(Cells cells) throws SQLException, IOException {
    DelimitedPrinter printer = new DelimitedPrinter(cells, out, format, raw);
    long count = printer.print(header);
    if (printer.guarded() > 0) {
      out.flush();
      messages.printf(
          "Warning: values that a spreadsheet would run as formulas got a leading ' (%d of them);"
              + " --raw leaves them as they are%n",
          printer.guarded());
    }
    return count;
  }
}
