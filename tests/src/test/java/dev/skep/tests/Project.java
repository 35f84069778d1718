package dev.skep.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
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

  private static boolean warmed;

  private Project() {}

  /**
   * {@code bin/skep} with these arguments, on what was last built and none of the user's settings.
   */
  public static ProcessBuilder skep(List<String> arguments) {
    return skep(arguments, startupCache());
  }

  /**
   * Start-up caches take a while to make, which the whole suite wins back and one test does not.
   */
  private static synchronized String startupCache() {
    if (System.getProperty("it.test") != null) {
      return "off";
    }
    // Not in TARGET: whatever tests then created beside it would have the idle workers replaced.
    String folder = ROOT.resolve("target/test-cache").toString();
    if (!warmed) {
      try {
        Process warm = skep(List.of("warm"), folder).redirectErrorStream(true).start();
        String output = new String(warm.getInputStream().readAllBytes(), UTF_8);
        if (warm.onExit().join().exitValue() != 0) {
          throw new IOException(output);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      warmed = true;
    }
    return folder;
  }

  private static ProcessBuilder skep(List<String> arguments, String cache) {
    List<String> command = new ArrayList<>(arguments);
    command.addFirst(ROOT.resolve("bin/skep").toString());
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.startsWith("SKEP_"));
    builder.environment().put("SKEP_SKIP_BUILD", "1");
    builder.environment().put("SKEP_CACHE", cache);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  /** Starts again if a server deletes something during the walk. */
  public static List<Path> filesUnder(Path folder, String ending) throws IOException {
    while (true) {
      try (Stream<Path> paths = Files.walk(folder)) {
        return paths
            .filter(path -> Files.isRegularFile(path) && path.toString().endsWith(ending))
            .sorted()
            .toList();
      } catch (UncheckedIOException e) {
        if (!(e.getCause() instanceof NoSuchFileException)) {
          throw e;
        }
      }
    }
  }

  /** For a file that is still being written, and so may end within a character. */
  public static String textSoFar(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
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
