package dev.skep.server.develop;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.server.config.Installation;
import dev.skep.server.demo.ScratchServer;
import dev.skep.server.function.FileStamp;
import dev.skep.server.shell.ResultPrinter;
import dev.skep.server.syntax.Script;
import dev.skep.server.syntax.ShellException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code skep try}. */
@Command(
    name = "try",
    description = "Runs SQL on the functions of a jar or source file, with no server running.")
public final class TryCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(250);

  @CommandLine.Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A jar, or a .java, .py or .sql file.")
  private Path file = Path.of("");

  @CommandLine.Parameters(
      index = "1",
      paramLabel = "SQL",
      description = "One statement, or several with semicolons between.")
  private String sql = "";

  @CommandLine.Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "CSV",
      description = "A file to read as the table " + CsvTable.NAME + ".")
  private @Nullable Path csv;

  @Option(
      names = "--header",
      negatable = true,
      description =
          "Whether the file's first row names the columns. Without one they are c1, c2 and so on.")
  private @Nullable Boolean header;

  @Option(names = "--with", paramLabel = "JAR", description = "A jar that the functions need.")
  private List<Path> libraries = new ArrayList<>();

  @Option(names = "--watch", description = "Runs again each time the file changes.")
  private boolean watch;

  @Override
  public Integer call() {
    try {
      JarEntry.requireFiles(new TriedFile(file, libraries).all());
      JarEntry.requireFiles(csv == null ? List.of() : List.of(csv));
      try (ScratchServer server = ScratchServer.start(Installation.current())) {
        if (csv != null) {
          try (Connection connection = server.connect()) {
            CsvTable.load(connection, csv, header, System.err::println);
          }
        }
        while (true) {
          String stamp = FileStamp.of(file);
          boolean succeeded = run(server);
          if (!watch) {
            return succeeded ? 0 : 1;
          }
          System.err.println("Watching " + file + ". Ctrl-C stops.");
          awaitRebuild(stamp);
        }
      }
    } catch (IOException | SQLException e) {
      System.err.println("skep: " + e.getMessage());
      return 1;
    }
  }

  private boolean run(ScratchServer server) throws IOException {
    try (Connection connection = server.connect()) {
      new TriedFile(file, libraries).createFunctions(connection);
      ResultPrinter printer = new ResultPrinter(System.out, System.err);
      for (Script.Entry entry : Script.of("", sql).entries()) {
        System.err.println(printer.run(connection, entry.text(), /* showRows= */ true));
      }
      return true;
    } catch (SQLException | ShellException e) {
      System.err.println("skep: " + e.getMessage());
      return false;
    }
  }

  /** Returns once the file differs from that state and has stopped changing. */
  private void awaitRebuild(String used) {
    String before;
    String now = used;
    do {
      Uninterruptibles.sleepUninterruptibly(POLL);
      before = now;
      now = FileStamp.of(file);
    } while (now.equals(used) || !now.equals(before) || !Files.exists(file));
  }
}
