package dev.skep.server.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Hive's own file of settings, which may hold passwords. */
public final class HiveSite {
  private HiveSite() {}

  public static Optional<Path> file(Map<String, String> environment) {
    return Optional.ofNullable(environment.get("HIVE_CONF_DIR"))
        .map(folder -> Path.of(folder, "hive-site.xml").toAbsolutePath())
        .filter(Files::exists);
  }
}
