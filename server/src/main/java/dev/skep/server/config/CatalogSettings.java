package dev.skep.server.config;

import dev.skep.model.SkepException;
import dev.skep.registry.Catalog;
import java.net.URL;
import java.nio.file.Path;
import java.util.Optional;

/** Where the catalog and the file store are. */
public final class CatalogSettings {
  /** A PostgreSQL database, with the user and password in the URL. Without it, SQLite. */
  public static final Setting<Optional<String>> URL =
      new Setting<>("catalog.url", "", CatalogSettings::postgresUrl).optional();

  public static final Setting<Optional<Path>> PASSWORD_FILE =
      Setting.optionalPath("catalog.password-file");

  /** Servers that share a catalog must share this folder too. */
  public static final Setting<Optional<Path>> STORE = Setting.optionalPath("catalog.store");

  /** A folder on HDFS or S3 for the files that managed tables get from now on. */
  public static final Setting<Optional<String>> WAREHOUSE =
      new Setting<>("catalog.warehouse", "", CatalogSettings::remoteFolder).optional();

  private CatalogSettings() {}

  public static Catalog open(Settings settings, Home home) {
    try {
      return settings
          .get(URL)
          .map(url -> Catalog.postgres(url, SecretFile.read(settings, PASSWORD_FILE)))
          .orElseGet(() -> Catalog.sqlite(home.catalog(), home.reserve()));
    } catch (SkepException e) {
      throw new StartupException(e.detail(), e);
    }
  }

  public static Path store(Settings settings, Home home) {
    return settings.get(STORE).orElse(home.store());
  }

  /** Managed tables' files, which servers share as they share the store. */
  public static Path warehouse(Settings settings, Home home) {
    return settings.get(STORE).map(store -> store.resolve("warehouse")).orElse(home.warehouse());
  }

  private static String remoteFolder(String text) {
    if (!text.matches("(hdfs|s3a)://[^/]+(/[\\w=-][\\w.=-]*)+/?")) {
      throw new IllegalArgumentException(
          "expected a folder such as hdfs://host/skep or s3a://bucket/skep");
    }
    return text.replaceFirst("/$", "");
  }

  private static String postgresUrl(String text) {
    if (!text.startsWith("jdbc:postgresql:")) {
      throw new IllegalArgumentException("expected a URL that begins with jdbc:postgresql:");
    }
    return text;
  }
}
