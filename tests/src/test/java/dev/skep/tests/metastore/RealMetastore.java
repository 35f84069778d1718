package dev.skep.tests.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Await;
import dev.skep.tests.Ports;
import dev.skep.tests.Project;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** Apache Hive's metastore, on Derby. */
public final class RealMetastore implements AutoCloseable {
  /** Among the settings, an option for its JVM. */
  static final String JAVA_OPTION = "java.option";

  private final Path folder;
  private final int port = Ports.free();
  private final List<String> jars = new ArrayList<>();
  private final Map<String, String> settings = new HashMap<>();
  private HiveProcess process;

  /** The version is 2.3.9, 3.1.3 or 4.0.1. */
  public RealMetastore(String version, Path folder, Map<String, String> more) throws IOException {
    this(version, folder, more, List.of());
  }

  /**
   * @param hive all of Hive's jars, which its cleaner needs; none to run on the tarball's
   */
  RealMetastore(String version, Path folder, Map<String, String> more, List<String> hive)
      throws IOException {
    this.folder = Files.createDirectories(folder);
    String database = "jdbc:derby:" + folder.resolve("derby") + ";create=true";
    settings.put("javax.jdo.option.ConnectionURL", database);
    settings.put("hive.metastore.schema.verification", "false");
    settings.put("hive.metastore.warehouse.dir", "file:" + warehouse());
    settings.put("hive.metastore.event.db.notification.api.auth", "false");
    settings.put("metastore.thrift.bind.host", "127.0.0.1");
    if (version.startsWith("2")) {
      jars.addAll(Published.jars("metastore2"));
      settings.put("datanucleus.schema.autoCreateAll", "true");
    } else {
      Path unpacked =
          Published.unpacked(
              version.startsWith("3")
                  ? "hive-standalone-metastore"
                  : "hive-standalone-metastore-server",
              version);
      Project.filesUnder(unpacked, ".jar").forEach(jar -> jars.add(jar.toString()));
      createSchema(
          database,
          Project.filesUnder(unpacked, "hive-schema-" + version.substring(0, 3) + ".0.derby.sql")
              .getFirst());
      // These name classes of hive-exec by default, which the tarballs lack.
      settings.put(
          "metastore.expression.proxy",
          "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy");
      settings.put(
          "metastore.task.threads.always",
          "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
    }
    jars.addAll(Published.jars("hadoop"));
    if (!hive.isEmpty()) {
      settings.remove("metastore.expression.proxy");
      jars.clear();
      jars.addAll(hive);
    }
    settings.putAll(more);
    start();
  }

  public String uri() {
    return "thrift://127.0.0.1:" + port;
  }

  public Path warehouse() {
    return folder.resolve("warehouse");
  }

  /** A connection of another program's, which lasts until the metastore stops. */
  public ThriftHiveMetastore.Client connect() throws TException {
    var socket = new TSocket("127.0.0.1", port);
    socket.open();
    return new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
  }

  public void start() throws IOException {
    process =
        HiveProcess.start(
            folder,
            jars,
            settings,
            port,
            "-Dderby.system.durability=test",
            settings.getOrDefault(JAVA_OPTION, "-Dnone"),
            "org.apache.hadoop.hive.metastore.HiveMetaStore",
            "-p",
            String.valueOf(port));
    // It listens some time before it serves.
    Await.until(
        "the metastore answers",
        () -> {
          assertThat(process.process().isAlive())
              .as(Project.textSoFar(folder.resolve("log")))
              .isTrue();
          try {
            // With Kerberos, a plain client learns only that it is refused.
            return settings.containsKey("hive.metastore.sasl.enabled")
                ? Project.textSoFar(folder.resolve("log"))
                    .contains("Compactor Cleaner is turned Off")
                : !connect().getAllDatabases().isEmpty();
          } catch (TException _) {
            return false;
          }
        });
  }

  @Override
  public void close() {
    process.close();
  }

  private void createSchema(String database, Path script) throws IOException {
    Path log = folder.resolve("schema.log");
    List<String> arguments =
        List.of(
            "-Dderby.system.durability=test",
            "-cp",
            String.join(":", jars),
            "sqlline.SqlLine",
            "-u",
            database,
            "-n",
            "APP",
            "-p",
            "mine",
            "--silent=true",
            "-f",
            script.toString());
    Process sqlline = HiveProcess.java(folder, arguments).redirectOutput(log.toFile()).start();
    assertThat(sqlline.onExit().join().exitValue()).as(Files.readString(log)).isZero();
  }
}
