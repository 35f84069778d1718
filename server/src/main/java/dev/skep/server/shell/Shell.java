package dev.skep.server.shell;

import dev.skep.server.syntax.Script;
import dev.skep.server.syntax.ShellException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs scripts on one connection. */
final class Shell implements AutoCloseable {
  private static final int MAX_NESTING = 32;
  private static final Pattern QUIT = Pattern.compile("(?i)!?(?:q|quit|exit);?");
  private static final Pattern SOURCE = Pattern.compile("(?is)(?:source|!run)\\s+'?(.+?)'?;?");
  private static final Pattern FORMAT = Pattern.compile("(?i)!format\\s+(table|csv|tsv|json);?");
  private static final String HELP =
      """
      End a statement with a semicolon. Tab completes names, and Ctrl-C cancels.
        !format table|csv|tsv|json   changes how rows are printed
        !run FILE, source FILE;      runs a script on this machine
        !quit, Ctrl-D                leaves
      Try SHOW TABLES; SHOW FUNCTIONS; DESCRIBE FUNCTION EXTENDED upper;""";

  /** What becomes of each statement's outcome. */
  enum Voice {
    /** Only warnings and errors show. */
    SILENT,
    ROWS,
    ROWS_AND_SUMMARY
  }

  private final ServerOptions server;
  private final ResultPrinter printer;
  private final PrintStream messages;
  private final boolean force;
  private volatile Connection connection;
  private volatile boolean cancelled;
  private boolean quit;
  private int depth;

  /** With {@code force}, a script goes on after an error. */
  Shell(ServerOptions server, ResultPrinter printer, PrintStream messages, boolean force)
      throws ShellException {
    this.server = server;
    this.printer = printer;
    this.messages = messages;
    this.force = force;
    this.connection = server.connect();
  }

  /** Prints a message that may hold a user's text. */
  static void say(PrintStream messages, String text) {
    text.replace("\t", "    ").lines().map(TablePrinter::printable).forEach(messages::println);
  }

  Connection connection() {
    return connection;
  }

  boolean hasQuit() {
    return quit;
  }

  /** Whether all of it succeeded. Throws only if the output cannot be written. */
  boolean run(Script script, Voice voice) throws IOException {
    cancelled &= depth > 0;
    boolean succeeded = true;
    for (Script.Entry entry : script.entries()) {
      if (quit || cancelled || !(succeeded || force)) {
        break;
      }
      try {
        succeeded &= run(entry.text(), voice);
      } catch (SQLException | ShellException e) {
        String place = script.origin().isEmpty() ? "" : script.origin() + ":" + entry.line() + ": ";
        say(messages, place + describe(e));
        succeeded = false;
      }
    }
    return succeeded && !cancelled;
  }

  /** Stops the running statement, and the script that it is part of. Safe on any thread. */
  void cancel() {
    cancelled = true;
    printer.cancel();
  }

  /** Opens a new session if the server has lost this one, and says whether it did. */
  boolean reconnectIfLost() {
    try {
      if (connection.isValid(5)) {
        return false;
      }
      Connection fresh = server.connect();
      connection.close();
      connection = fresh;
      messages.println("Connected again. The old session's settings, jars and functions are gone.");
      return true;
    } catch (SQLException | ShellException e) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      say(messages, describe(e));
    }
  }

  private boolean run(String text, Voice voice) throws SQLException, ShellException, IOException {
    Matcher source = SOURCE.matcher(text);
    Matcher format = FORMAT.matcher(text);
    if (QUIT.matcher(text).matches()) {
      quit = true;
    } else if (source.matches()) {
      return include(Path.of(source.group(1)), voice);
    } else if (format.matches()) {
      printer.setFormat(Format.valueOf(format.group(1).toUpperCase(Locale.ROOT)));
    } else if (text.matches("(?i)!?help;?")) {
      messages.println(HELP);
    } else if (text.startsWith("!")) {
      throw new ShellException("Unknown command " + text + "; !help lists the commands");
    } else {
      String summary = printer.run(connection, text, voice != Voice.SILENT);
      if (voice == Voice.ROWS_AND_SUMMARY) {
        messages.println(summary);
      }
    }
    return true;
  }

  private boolean include(Path file, Voice voice) throws ShellException, IOException {
    if (depth == MAX_NESTING) {
      throw new ShellException("Scripts are nested " + MAX_NESTING + " deep at " + file);
    }
    depth++;
    try {
      return run(Script.read(file), voice);
    } finally {
      depth--;
    }
  }

  private static String describe(Exception failure) {
    String message = String.valueOf(failure.getMessage());
    return message.startsWith("Error") ? message : "Error: " + message;
  }
}
