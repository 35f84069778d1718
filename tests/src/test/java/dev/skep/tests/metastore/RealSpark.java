package dev.skep.tests.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.tests.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Spark with Iceberg, in a process that takes one statement at a time. */
final class RealSpark implements AutoCloseable {
  private final Process process;
  private final BufferedReader answers;
  private final Path log;

  /**
   * @param catalogs the properties of each Iceberg catalog, by its name
   */
  RealSpark(Path folder, Map<String, Map<String, String>> catalogs) throws IOException {
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Xmx2g",
                "-Duser.timezone=UTC",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + Files.createDirectories(folder),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/java.net=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                "-Dspark.ui.enabled=false",
                "-Dspark.driver.host=127.0.0.1",
                "-Dspark.log.level=ERROR",
                "-Dspark.sql.shuffle.partitions=1",
                "-Dspark.sql.adaptive.enabled=false",
                "-Dspark.sql.codegen.wholeStage=false",
                "-Dspark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions"));
    catalogs.forEach(
        (name, properties) -> {
          String prefix = "-Dspark.sql.catalog." + name;
          options.add(prefix + "=org.apache.iceberg.spark.SparkCatalog");
          options.add(prefix + ".cache-enabled=false");
          properties.forEach((key, value) -> options.add(prefix + "." + key + "=" + value));
        });
    options.addAll(
        List.of(
            "-cp",
            String.join(":", Published.jars("spark")),
            Project.ROOT.resolve("tests/hive/SparkPeer.java").toString()));
    log = folder.resolve("log");
    process =
        HiveProcess.java(folder, options)
            .redirectErrorStream(false)
            .redirectError(log.toFile())
            .start();
    answers = process.inputReader(UTF_8);
  }

  /** Gives the last statement's rows, as {@code Sql.rows} does. */
  List<String> run(String... statements) throws IOException, SQLException {
    List<String> rows = new ArrayList<>();
    for (String sql : statements) {
      rows.clear();
      process.outputWriter(UTF_8).append(sql.replace('\n', ' ')).append('\n').flush();
      for (String line = answers.readLine(); !"@ok".equals(line); line = answers.readLine()) {
        if (line == null) {
          throw new IOException(Files.readString(log));
        }
        if (line.startsWith("@failed")) {
          throw new SQLException(sql + ": " + line);
        }
        if (line.startsWith("@row ")) {
          rows.add(line.substring("@row ".length()));
        }
      }
    }
    return rows;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
