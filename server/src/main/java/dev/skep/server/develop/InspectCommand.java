package dev.skep.server.develop;

import dev.skep.server.config.Installation;
import dev.skep.server.demo.ScratchServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code skep inspect}. */
@Command(name = "inspect", description = "Lists the functions in a jar, and what they lack.")
public final class InspectCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "JAR",
      description = "The jar, and then any jars that it needs.")
  private List<Path> jars = new ArrayList<>();

  @Override
  public Integer call() {
    List<JarEntry> entries;
    try {
      JarEntry.requireFiles(jars);
      try (ScratchServer server = ScratchServer.start(Installation.current());
          Connection connection = server.connect()) {
        entries = JarEntry.read(connection, jars);
      }
    } catch (IOException | SQLException e) {
      System.err.println("skep: " + e.getMessage());
      return 1;
    }
    entries.forEach(InspectCommand::print);
    long broken =
        entries.stream()
            .filter(entry -> !entry.problem().isEmpty() || !entry.missing().isEmpty())
            .count();
    System.out.printf(
        "%s: %d usable, %d not%n", jars.getFirst().getFileName(), entries.size() - broken, broken);
    return broken > 0 || entries.isEmpty() ? 1 : 0;
  }

  private static void print(JarEntry entry) {
    System.out.println(entry.className());
    field("name", entry.name());
    field("kind", entry.kind().toLowerCase(Locale.ROOT));
    boolean open = entry.problem().isEmpty() && entry.signatures().isEmpty();
    field("signature", open ? "decided for each call" : entry.signatures());
    field("description", entry.description());
    field("java", entry.java());
    field("lacks", entry.missing().replace(", ", "\n"));
    field("problem", entry.problem());
    System.out.println();
  }

  private static void field(String label, String text) {
    // A jar's text must not steer the terminal.
    text.lines()
        .forEach(line -> System.out.printf("  %-12s %s%n", label, line.replaceAll("\\p{Cc}", " ")));
  }
}
