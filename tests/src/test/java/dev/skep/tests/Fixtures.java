package dev.skep.tests;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Jars of functions, built as a Hive user would: for Java 8, against Hive's jars alone. */
public final class Fixtures {
  /** Holds each jar that {@link #jar} has been asked for. */
  public static final Path JARS = Project.TARGET.resolve("fixtures");

  /** Published jars, as {@code NAME-VERSION.jar}. The POM lists them. */
  public static final Path LIBS = Project.TARGET.resolve("libs");

  private static final Path SOURCES = Project.ROOT.resolve("tests/src/test/fixtures");

  private Fixtures() {}

  public static boolean exists(String name) {
    return Files.isDirectory(SOURCES.resolve(name));
  }

  /** The jar made from {@code src/test/fixtures/NAME}; files other than Java go in as they are. */
  public static synchronized Path jar(String name) {
    Path sources = SOURCES.resolve(name);
    Path jar = JARS.resolve(name + ".jar");
    try {
      if (!Files.exists(jar) || newest(sources).compareTo(Files.getLastModifiedTime(jar)) > 0) {
        build(sources, jar);
      }
      return jar;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compiles a folder of sources into a jar, against Hive's jars and any others given. */
  public static Path build(Path sources, Path jar, Path... libraries) throws IOException {
    Path classes = Files.createTempDirectory("skep-fixture");
    try {
      Project.copyFolder(sources, classes);
      List<Path> units = Project.filesUnder(classes, ".java");
      if (!units.isEmpty()) {
        compile(units, classes, libraries);
      }
      for (Path unit : units) {
        Files.delete(unit);
      }
      Files.createDirectories(jar.getParent());
      run("jar", List.of("--create", "--file", jar.toString(), "-C", classes.toString(), "."));
      return jar;
    } finally {
      Project.deleteFolder(classes);
    }
  }

  private static void compile(List<Path> units, Path classes, Path... libraries)
      throws IOException {
    String classPath =
        Stream.concat(
                Stream.concat(
                    Stream.of(libraries),
                    Stream.of(Project.ROOT.resolve("sdk/target/skep-sdk.jar"))),
                Project.filesUnder(Project.TARGET.resolve("hive-api"), ".jar").stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    List<String> arguments =
        new ArrayList<>(List.of("--release", "8", "-nowarn", "-proc:none", "-Xlint:none"));
    arguments.addAll(List.of("-cp", classPath, "-d", classes.toString()));
    units.forEach(unit -> arguments.add(unit.toString()));
    run("javac", arguments);
  }

  private static void run(String tool, List<String> arguments) throws IOException {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    if (ToolProvider.findFirst(tool)
            .orElseThrow()
            .run(writer, writer, arguments.toArray(String[]::new))
        != 0) {
      throw new IOException(tool + " failed:\n" + output);
    }
  }

  private static FileTime newest(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return FileTime.fromMillis(
          paths.mapToLong(path -> path.toFile().lastModified()).max().orElseThrow());
    }
  }
}
