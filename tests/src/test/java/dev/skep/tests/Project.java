package dev.skep.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The built project under test. */
public final class Project {
  public static final Path ROOT =
      Path.of(System.getProperty("skep.root", "..")).toAbsolutePath().normalize();

  /** This module's build folder. */
  public static final Path TARGET = ROOT.resolve("tests/target");

  public static final Path RESOURCES = ROOT.resolve("tests/src/test/resources");
  public static final Path EXAMPLES_JAR = ROOT.resolve("examples/target/skep-examples.jar");

  private Project() {}

  /**
   * {@code bin/skep} with these arguments, on what was last built and none of the user's settings.
   */
  public static ProcessBuilder skep(List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.addFirst(ROOT.resolve("bin/skep").toString());
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.startsWith("SKEP_"));
    builder.environment().put("SKEP_SKIP_BUILD", "1");
    builder.environment().put("SKEP_CACHE", "off");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  public static List<Path> filesUnder(Path folder, String ending) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(path -> Files.isRegularFile(path) && path.toString().endsWith(ending))
          .sorted()
          .toList();
    }
  }

  public static void copyFolder(Path from, Path to) throws IOException {
    for (Path file : filesUnder(from, "")) {
      Path copy = to.resolve(from.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  public static void deleteFolder(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(path);
        }
      }
    }
  }
}
