package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Fixtures;
import dev.skep.tests.SkepServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jars and tables on a real HDFS and a real S3 server, both on loopback. */
class HadoopSourcesTest {
  @TempDir Path folder;

  @Test
  void hdfs() throws Exception {
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(new Configuration(), folder.toFile()).build()) {
      String root = "hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/skep";
      cluster
          .getFileSystem()
          .copyFromLocalFile(
              new org.apache.hadoop.fs.Path(Fixtures.jar("v1").toUri()),
              new org.apache.hadoop.fs.Path("/skep/v1.jar"));
      check(SkepServer.shared(), root);
    }
  }

  @Test
  void s3() throws Exception {
    try (S3Server s3 = new S3Server(folder);
        SkepServer server =
            SkepServer.start(
                Stream.concat(
                        Stream.of("--no-auth", "--set=catalog.warehouse=s3a://skep/warehouse"),
                        s3.settings().stream().map(pair -> "--set=" + pair))
                    .toArray(String[]::new));
        Connection connection = server.connect("main")) {
      s3.put("/skep", new byte[0]);
      s3.put("/skep/v1.jar", Files.readAllBytes(Fixtures.jar("v1")));
      check(server, "s3a://skep");
      run(connection, "CREATE TABLE managed AS SELECT 'kept' AS s");
      assertThat(row(connection, "SELECT s, INPUT__FILE__NAME FROM managed"))
          .startsWith("kept | s3a://skep/warehouse/");
      assertThat(rows(connection, "SET -v")).noneMatch(line -> line.contains(S3Server.SECRET));
    }
  }

  private static void checkPartitions(Connection connection, String root) throws SQLException {
    run(
        connection,
        "CREATE TABLE owner (s string) PARTITIONED BY (p string) LOCATION '" + root + "/owner'",
        "INSERT INTO owner PARTITION (p) VALUES ('x', 'a/b'), ('y', 'c')",
        "LOAD DATA INPATH '"
            + root
            + "/t_textfile/*' OVERWRITE INTO TABLE owner PARTITION (p = 'a/b')",
        "ALTER TABLE owner DROP PARTITION (p = 'c')",
        "CREATE EXTERNAL TABLE finder LIKE owner LOCATION '" + root + "/owner'",
        "MSCK REPAIR TABLE finder");
    assertThat(rows(connection, "SELECT * FROM finder")).containsExactly("new | a/b");
    assertThat(rows(connection, "SELECT * FROM t_textfile")).isEmpty();
  }

  private static void check(SkepServer server, String root) throws SQLException {
    try (Connection connection = server.connectToNewDatabase()) {
      run(
          connection,
          "ADD JAR " + root + "/v1.jar",
          "CREATE TEMPORARY FUNCTION f AS 'fixtures.Version'");
      assertThat(row(connection, "SELECT f('a')")).isEqualTo("a v1");
      assertThat(rows(connection, "LIST JARS")).containsExactly(root + "/v1.jar");
      assertThatThrownBy(() -> run(connection, "ADD JAR " + root + "/absent.jar"))
          .hasMessageContainingAll("absent.jar", "does not exist");

      for (String format : new String[] {"textfile", "parquet", "orc"}) {
        String table = "t_" + format;
        run(
            connection,
            "CREATE EXTERNAL TABLE %s (s string) STORED AS %s LOCATION '%s/%s'"
                .formatted(table, format, root, table),
            "INSERT INTO " + table + " VALUES ('old')",
            "INSERT OVERWRITE TABLE " + table + " VALUES ('new')");
        assertThat(row(connection, "SELECT f(s) FROM " + table)).isEqualTo("new v1");
      }
      checkPartitions(connection, root);
      // Nothing may refer to the file system once it is gone.
      run(connection, "DROP DATABASE " + row(connection, "SELECT current_database()") + " CASCADE");
    }
  }
}
