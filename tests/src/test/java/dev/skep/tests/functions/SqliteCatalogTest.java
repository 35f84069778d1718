package dev.skep.tests.functions;

import dev.skep.tests.SkepServer;
import org.junit.jupiter.api.AfterAll;

class SqliteCatalogTest extends CatalogSuite {
  private final SkepServer server = SkepServer.start("--no-auth");

  @AfterAll
  void stop() {
    server.close();
  }

  @Override
  SkepServer server() {
    return server;
  }

  @Override
  String catalogUrl() {
    return "jdbc:sqlite:" + server.home().resolve("catalog.db");
  }
}
