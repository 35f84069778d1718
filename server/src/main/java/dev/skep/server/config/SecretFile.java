package dev.skep.server.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A password in a file of its own, as Docker, Kubernetes and systemd hand them over. */
public final class SecretFile {
  private SecretFile() {}

  /** The first line of the file that the setting names, if it names one. */
  public static Optional<String> read(Settings settings, Setting<Optional<Path>> setting) {
    return settings.get(setting).map(file -> firstLine(setting.name(), file));
  }

  private static String firstLine(String key, Path file) {
    try {
      return Files.readString(file)
          .replaceFirst("^\uFEFF", "")
          .lines()
          .findFirst()
          .filter(line -> !line.isEmpty())
          .orElseThrow(() -> new StartupException(key + ": " + file + " holds no password"));
    } catch (IOException e) {
      throw new StartupException(key + ": cannot read " + file + ": " + e, e);
    }
  }
}
