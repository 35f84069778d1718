package dev.skep.engine.duckdb;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/**
 * DuckDB's shared library, taken from its JDBC jar. It is unpacked once into the folder that the
 * {@code skep.cache} property names, or for each process where there is no such folder to write.
 */
final class NativeLibrary {
  private static final SymbolLookup SYMBOLS = load();

  private NativeLibrary() {}

  static MemorySegment find(String symbol) {
    return SYMBOLS.findOrThrow(symbol);
  }

  private static SymbolLookup load() {
    String name = resourceName();
    URL resource = NativeLibrary.class.getResource("/" + name);
    if (resource == null) {
      throw new IllegalStateException("DuckDB has no library for this platform: " + name);
    }
    try {
      String cache = System.getProperty("skep.cache");
      if (cache != null) {
        long checksum = ((JarURLConnection) resource.openConnection()).getJarEntry().getCrc();
        Path kept = Path.of(cache, "libduckdb-" + Long.toHexString(checksum) + ".so");
        if (Files.exists(kept) || tryToKeep(resource, kept)) {
          return SymbolLookup.libraryLookup(kept, Arena.global());
        }
      }
      Path copy = unpack(resource, Path.of(System.getProperty("java.io.tmpdir")));
      try {
        return SymbolLookup.libraryLookup(copy, Arena.global());
      } finally {
        Files.delete(copy);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("DuckDB's library cannot be unpacked", e);
    }
  }

  /** False where the cache is read-only, as it is for a confined worker. */
  private static boolean tryToKeep(URL resource, Path kept) {
    try {
      Path folder = Files.createDirectories(kept.resolveSibling(""));
      Files.move(unpack(resource, folder), kept, StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static Path unpack(URL resource, Path folder) throws IOException {
    Path file = Files.createTempFile(folder, "libduckdb", ".part");
    try (InputStream in = resource.openStream()) {
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
    }
    return file;
  }

  private static String resourceName() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    return "libduckdb_java.so_"
        + (system.startsWith("mac") ? "macos" : system)
        + "_"
        + switch (processor) {
          case "aarch64" -> "arm64";
          case "x86_64" -> "amd64";
          default -> processor;
        };
  }
}
