package dev.skep.server.shell;

import dev.skep.server.config.Installation;
import dev.skep.server.syntax.Script;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The interactive shell: line editing, history, completion and Ctrl-C. */
final class Prompt {
  private final Shell shell;
  private final List<Script> setup;
  private final Path historyFile;
  private final NameCompleter completer;

  Prompt(Shell shell, List<Script> setup, Path historyFile) {
    this.shell = shell;
    this.setup = setup;
    this.historyFile = historyFile;
    this.completer = new NameCompleter(shell::connection);
  }

  void run() throws IOException {
    try (Terminal terminal =
        TerminalBuilder.builder().system(true).graphemeCluster(false).build()) {
      terminal.handle(Terminal.Signal.INT, _ -> shell.cancel());
      LineReader reader = reader(terminal);
      terminal
          .writer()
          .println("Skep " + Installation.VERSION + ". Type !help for help, or !quit to leave.");
      terminal.flush();
      runSetup();
      while (!shell.hasQuit()) {
        try {
          run(Script.of("", reader.readLine(prompt())));
        } catch (UserInterruptException ignored) {
          // Ctrl-C at the prompt drops what was typed.
        } catch (EndOfFileException e) {
          return;
        }
      }
    }
  }

  private void run(Script typed) throws IOException {
    completer.forget();
    if (!shell.run(typed, Shell.Voice.ROWS_AND_SUMMARY) && shell.reconnectIfLost()) {
      runSetup();
    }
  }

  private void runSetup() throws IOException {
    for (Script script : setup) {
      shell.run(script, Shell.Voice.SILENT);
    }
  }

  private String prompt() {
    try {
      return "skep:" + shell.connection().getSchema() + "> ";
    } catch (SQLException e) {
      return "skep> ";
    }
  }

  private LineReader reader(Terminal terminal) {
    LineReaderBuilder builder =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .appName("skep")
            .parser(new StatementParser())
            .completer(completer)
            .history(new HistoryWithoutPasswords())
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
            .variable(LineReader.ERRORS, 0);
    if (createPrivately(historyFile)) {
      builder.variable(LineReader.HISTORY_FILE, historyFile);
    }
    LineReader reader = builder.build();
    bindKeysTypedAhead(Objects.requireNonNull(reader.getKeyMaps().get(LineReader.MAIN)));
    return reader;
  }

  /**
   * JLine knows the cursor keys only in the mode that it sets while it reads. Pressed while a
   * statement runs, they send ESC [ in place of ESC O.
   */
  private static void bindKeysTypedAhead(KeyMap<Binding> keys) {
    for (char key : "ABCDHF".toCharArray()) {
      Binding action = keys.getBound("\033O" + key);
      if (action != null) {
        keys.bind(action, "\033[" + key);
      }
    }
  }

  private static boolean createPrivately(Path file) {
    try {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      return true;
    } catch (FileAlreadyExistsException e) {
      return Files.isWritable(file);
    } catch (IOException e) {
      return false;
    }
  }

  private static final class HistoryWithoutPasswords extends DefaultHistory {
    private static final Pattern SECRET = Pattern.compile("(?i)password|secret|identified\\s+by");

    @Override
    public void add(Instant time, String line) {
      if (!SECRET.matcher(line).find()) {
        super.add(time, line);
      }
    }
  }

  /** Takes Enter for a new line until the statement has its semicolon. */
  private static final class StatementParser extends DefaultParser {
    StatementParser() {
      setEscapeChars(null);
      setQuoteChars(new char[0]);
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE
          && !Script.of("", line).isComplete()
          && !line.strip().matches("(?i)quit|exit|help")) {
        throw new EOFError(-1, -1, "The statement goes on");
      }
      return super.parse(line, cursor, context);
    }

    @Override
    public boolean isDelimiterChar(CharSequence buffer, int position) {
      char c = buffer.charAt(position);
      return !Character.isLetterOrDigit(c) && c != '_' && c != '.';
    }
  }
}
