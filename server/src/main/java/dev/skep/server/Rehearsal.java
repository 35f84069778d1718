package dev.skep.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.skep.protocol.Posix;
import dev.skep.server.command.KnownSettings;
import dev.skep.server.config.Addresses;
import dev.skep.server.config.Home;
import dev.skep.server.config.HomeLock;
import dev.skep.server.config.Installation;
import dev.skep.server.config.Logging;
import dev.skep.server.config.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.Map;

/**
 * A short life of a server with one worker, in the working directory. Both JVMs record what they
 * load, and write their start-up caches there as they exit.
 */
public final class Rehearsal {
  /** Once this folder exists, the process may be paused. */
  static final String HOME = "home";

  private Rehearsal() {}

  public static void main(String[] arguments) throws Exception {
    Posix.leadFamily();
    Posix.resumeWhenOrphaned();
    Thread.ofPlatform().daemon().start(Rehearsal::dieWithParent);
    Path here = Path.of("").toAbsolutePath();
    var _ = Main.commandLine().parseArgs("server", "--port", "0");
    Settings settings =
        KnownSettings.loader()
            .load(
                here.resolve("none"),
                Map.of(),
                Map.of(
                    "port", "0",
                    "hive2.port", "0",
                    "worker.max", "1",
                    "worker.confine", "false",
                    "worker.java-options", "-XX:AOTCacheOutput=../../../../engine.aot"));
    HomeLock lock = HomeLock.acquire(new Home(here.resolve(HOME)));
    Logging.start(lock.home(), settings);
    Installation installation = Installation.current();
    try (Daemon daemon = new Daemon(settings, lock, installation, InstantSource.system())) {
      play(daemon.start(), lock.home(), installation, here);
      // The shell starts from the same cache.
      Main.commandLine()
          .execute("sql", "--home=" + lock.home().root(), "--no-hiverc", "-e", "SELECT 1");
      // A JVM writes its cache only if it ends in good order, which closing the pool would not let
      // it.
      for (ProcessHandle worker : ProcessHandle.current().children().toList()) {
        if (worker.info().command().orElse("").endsWith("/java")) {
          worker.destroy();
          worker.onExit().join();
        }
      }
    }
    System.exit(0);
  }

  private static void play(Addresses server, Home home, Installation installation, Path here)
      throws IOException, SQLException {
    Path data =
        Files.writeString(here.resolve("data.csv"), "1,ann,2.5,2024-02-29\n2,bob,4,2024-03-01\n");
    String url = "jdbc:skep://" + server.host() + ":" + server.port() + "/default";
    try (Connection connection =
            DriverManager.getConnection(
                url, "admin", Files.readString(home.adminPassword()).strip());
        Statement statement = connection.createStatement()) {
      for (String sql :
          Resources.readLines(Resources.getResource(Rehearsal.class, "rehearsal.sql"), UTF_8)) {
        try {
          if (statement.execute(
              sql.replace("@DATA@", data.toString())
                  .replace("@JAR@", installation.jar("examples").toString()))) {
            read(statement.getResultSet());
          }
        } catch (SQLException e) {
          System.out.println(sql + ": " + e.getMessage());
        }
      }
    }
  }

  private static void read(ResultSet rows) throws SQLException {
    while (rows.next()) {
      var _ = rows.getObject(1);
    }
  }

  private static void dieWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.out.println("The parent's pipe broke: " + e);
    }
    Posix.killFamily(ProcessHandle.current());
  }
}
