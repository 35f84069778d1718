package dev.skep.server.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.skep.protocol.Posix;
import dev.skep.server.syntax.Script;
import dev.skep.server.syntax.ShellException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code skep sql}. */
@Command(
    name = "sql",
    sortOptions = false,
    description = "A SQL shell. It runs -e, -f or its input, or else prompts for statements.")
public final class SqlCommand implements Callable<Integer> {
  /** What a shell reports of a program that wrote to a closed pipe. */
  private static final int BROKEN_PIPE = 141;

  @Option(names = "-e", paramLabel = "SQL", description = "Statements to run; may be repeated.")
  private List<String> statements = new ArrayList<>();

  @Option(names = "-f", paramLabel = "FILE", description = "A script to run, after any -e.")
  private List<Path> files = new ArrayList<>();

  @Option(names = "-i", paramLabel = "FILE", description = "A script to run first, silently.")
  private List<Path> initFiles = new ArrayList<>();

  @Option(names = "--no-hiverc", description = "Does not run ~/.hiverc.")
  private boolean noHiverc;

  @Option(names = "--force", description = "Goes on after an error; the exit code is still 1.")
  private boolean force;

  @Option(
      names = {"--format", "--outputformat"},
      paramLabel = "FORMAT",
      description = "table (default), csv, tsv or json.")
  private Format format = Format.TABLE;

  @Option(names = "--no-header", description = "Leaves out the columns' labels.")
  private boolean noHeader;

  @Option(names = "--raw", description = "CSV and TSV: puts no ' before what looks like a formula.")
  private boolean raw;

  @Mixin private ServerOptions server = new ServerOptions();

  @Override
  public Integer call() {
    PrintStream messages = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    try {
      return run(messages) ? 0 : 1;
    } catch (ShellException e) {
      Shell.say(messages, "skep: " + e.getMessage());
      return 1;
    } catch (IOException e) {
      if ("Broken pipe".equals(e.getMessage())) {
        return BROKEN_PIPE;
      }
      messages.println("skep: " + e.getMessage());
      return 1;
    }
  }

  private boolean run(PrintStream messages) throws ShellException, IOException {
    // Every script is read before any runs, so that a mistyped name changes nothing.
    List<Script> setup = setupScripts();
    List<Script> work = workScripts();
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    ResultPrinter printer = new ResultPrinter(out, messages, format, !noHeader, raw);
    try (Shell shell = new Shell(server, printer, messages, force)) {
      // Closing the session also cancels its statement, when a signal ends the shell.
      Runtime.getRuntime().addShutdownHook(new Thread(shell::close));
      if (work.isEmpty()) {
        new Prompt(shell, setup, userHome().resolve(".skep_history")).run();
        return true;
      }
      boolean succeeded = true;
      for (Script script : setup) {
        succeeded &= (succeeded || force) && shell.run(script, Shell.Voice.SILENT);
      }
      for (Script script : work) {
        succeeded &= (succeeded || force) && shell.run(script, Shell.Voice.ROWS);
      }
      return succeeded;
    }
  }

  private List<Script> setupScripts() throws ShellException {
    List<Script> scripts = new ArrayList<>();
    Path hiverc = userHome().resolve(".hiverc");
    if (!noHiverc && Files.exists(hiverc)) {
      scripts.add(Script.read(hiverc));
    }
    for (Path file : initFiles) {
      scripts.add(Script.read(file));
    }
    return scripts;
  }

  private List<Script> workScripts() throws ShellException, IOException {
    List<Script> scripts = new ArrayList<>();
    statements.forEach(text -> scripts.add(Script.of("", text)));
    for (Path file : files) {
      scripts.add(Script.read(file));
    }
    if (scripts.isEmpty() && !Posix.isTerminal(0)) {
      scripts.add(Script.read("stdin", System.in));
    }
    return scripts;
  }

  private static Path userHome() {
    return Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
  }
}
