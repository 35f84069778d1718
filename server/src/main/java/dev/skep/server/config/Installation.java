package dev.skep.server.config;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where Skep's own files are, as {@code bin/skep} tells it.
 *
 * @param root the folder that holds {@code bin}: an unpacked package, or a built checkout
 */
public record Installation(Path root, Path conf) {
  public static final String VERSION = "0.1.0";

  public static Installation current() {
    Path root = Path.of(System.getProperty("skep.root", ".")).toAbsolutePath().normalize();
    String conf = System.getenv("SKEP_CONF");
    return new Installation(
        root,
        conf == null || conf.isEmpty() ? root.resolve("conf") : Path.of(conf).toAbsolutePath());
  }

  public Path settingsFile() {
    return conf.resolve("skep.properties");
  }

  /** The script that runs in each new session, if it exists. */
  public Path hiverc() {
    return conf.resolve("hiverc");
  }

  /** The folder that holds the jar of a module, such as {@code examples}. */
  public Path built(String module) {
    if (isPackage()) {
      return root.resolve(module.equals("examples") ? module : "lib");
    }
    return root.resolve(module).resolve("target");
  }

  public Path jar(String module) {
    return built(module).resolve("skep-" + module + ".jar");
  }

  /** The folder of the jars that a module needs. */
  public Path libraries(String module) {
    return built(module).resolve(isPackage() ? module : "lib");
  }

  private boolean isPackage() {
    return Files.exists(root.resolve("lib/skep-server.jar"));
  }

  /** The folder that a variable of the environment names, such as {@code SPARK_HOME}. */
  public static Optional<Path> folderIn(String variable) {
    return Optional.ofNullable(System.getenv(variable))
        .filter(value -> !value.isEmpty())
        .map(value -> Path.of(value).toAbsolutePath());
  }

  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  /** This installation's folder for what only speeds up a start, unless that is switched off. */
  public Optional<Path> cache() {
    return Optional.ofNullable(System.getProperty("skep.cache")).map(Path::of);
  }

  /** The JVM's start-up cache for a module, if one has been made since it was built. */
  public Optional<Path> startupCache(String module) {
    return cache()
        .map(cache -> cache.resolve(module + ".aot"))
        .filter(file -> isNewerThanBuild(file.toFile(), module));
  }

  private boolean isNewerThanBuild(File file, String module) {
    try {
      return Stream.of(classPath(module).split(File.pathSeparator))
          .allMatch(jar -> new File(jar).lastModified() < file.lastModified());
    } catch (IOException e) {
      return false;
    }
  }

  /** The class path, and after it the optional S3 libraries if they have been built. */
  public String classPathWithS3(String module) throws IOException {
    Path s3 = libraries("s3");
    return classPath(module) + (Files.isDirectory(s3) ? File.pathSeparator + s3.resolve("*") : "");
  }

  /** A module's jar, and then its libraries in a fixed order. */
  public String classPath(String module) throws IOException {
    // A package holds Hadoop's large jars once, for daemon and worker.
    try (Stream<Path> own = Files.list(libraries(module));
        Stream<Path> shared = isPackage() ? Files.list(libraries("hadoop")) : Stream.empty()) {
      return Stream.concat(
              Stream.of(jar(module)),
              Stream.concat(own, shared).sorted(Comparator.comparing(Path::getFileName)))
          .map(Path::toString)
          .collect(Collectors.joining(File.pathSeparator));
    }
  }
}
