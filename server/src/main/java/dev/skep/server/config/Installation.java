package dev.skep.server.config;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where Skep's own files are, as {@code bin/skep} tells it.
 *
 * @param root the folder that holds {@code bin} and the built modules
 */
public record Installation(Path root, Path conf) {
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

  /** The build folder of a module, such as {@code examples}. */
  public Path built(String module) {
    return root.resolve(module).resolve("target");
  }

  /** A module's jar, and then its libraries in a fixed order. */
  public String classPath(String module) throws IOException {
    try (Stream<Path> libraries = Files.list(built(module).resolve("lib"))) {
      return Stream.concat(
              Stream.of(built(module).resolve("skep-" + module + ".jar")), libraries.sorted())
          .map(Path::toString)
          .collect(Collectors.joining(File.pathSeparator));
    }
  }
}
