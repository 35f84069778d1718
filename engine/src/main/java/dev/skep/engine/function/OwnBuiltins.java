package dev.skep.engine.function;

import dev.skep.engine.function.sdk.SdkDefinition;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Finds the built-ins that Hive lacks: every SDK function in one package, with no list to keep. */
final class OwnBuiltins {
  private static final String PACKAGE = "dev.skep.engine.builtin.own";

  private OwnBuiltins() {}

  /** The class that declares each name. */
  static Map<String, Class<?>> load() {
    try {
      Path code =
          Path.of(OwnBuiltins.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(code)) {
        return load(code);
      }
      try (FileSystem jar = FileSystems.newFileSystem(code)) {
        return load(jar.getPath("/"));
      }
    } catch (IOException | URISyntaxException | ClassNotFoundException e) {
      throw new IllegalStateException("the engine's own classes cannot be listed", e);
    }
  }

  private static Map<String, Class<?>> load(Path root) throws IOException, ClassNotFoundException {
    Map<String, Class<?>> found = new TreeMap<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(root.resolve(PACKAGE.replace('.', '/')), "*.class")) {
      for (Path file : files) {
        Class<?> type =
            Class.forName(
                PACKAGE + "." + file.getFileName().toString().replaceFirst("\\.class$", ""));
        SdkDefinition.in(type).forEach(function -> found.put(function.name(), type));
      }
    }
    return found;
  }
}
