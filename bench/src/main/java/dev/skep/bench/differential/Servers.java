package dev.skep.bench.differential;

import dev.skep.bench.ScratchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/**
 * A new Skep, and a HiveServer2 that sees this machine's files, each in a database of one name. A
 * temporary folder of that name keeps the tables and Hive's answers from run to run.
 */
final class Servers implements AutoCloseable {
  final Server skep;
  final Peer hive;

  private final ScratchServer scratch;
  private final List<Server> both;
  private final Path folder;

  Servers(Path root, String hiveUrl, String database)
      throws IOException, InterruptedException, SQLException {
    Server peer = new Server(DriverManager.getConnection(hiveUrl, "hive", ""));
    folder = Path.of(System.getProperty("java.io.tmpdir"), database);
    hive = new Peer(peer, folder.resolve("answers"));
    scratch = new ScratchServer(root);
    skep = new Server(scratch.connect(true, "hive"));
    both = List.of(skep, peer);
    run("CREATE DATABASE IF NOT EXISTS " + database, "USE " + database);
  }

  void run(String... statements) throws SQLException {
    for (Server server : both) {
      server.run(statements);
    }
  }

  /** Gives both servers a table of lines whose fields are separated by "|". */
  void table(String name, String columns, Iterable<String> lines) throws IOException, SQLException {
    Path location = Files.createDirectories(folder.resolve(name));
    if (!Files.exists(location.resolve("rows"))) {
      Files.move(Files.write(folder.resolve("draft"), lines), location.resolve("rows"));
    }
    run(
        """
        CREATE EXTERNAL TABLE IF NOT EXISTS %s (%s) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'
        COLLECTION ITEMS TERMINATED BY ',' MAP KEYS TERMINATED BY ':' LOCATION '%s'
        """
            .formatted(name, columns, location));
  }

  @Override
  public void close() throws IOException, SQLException {
    try (scratch) {
      for (Server server : both) {
        server.connection().close();
      }
    }
  }
}
