package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.SkepServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the addresses and credentials of a real HDFS and a real S3 server come from. */
@Tag("long")
class RemoteSettingsTest {
  @TempDir Path folder;

  @Test
  void hadoopsFilesAndUserNameServeTheDaemonAndItsWorkers() throws Exception {
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(new Configuration(), folder.resolve("hdfs").toFile()).build()) {
      var data = new org.apache.hadoop.fs.Path("/data");
      cluster.getFileSystem().mkdirs(data, new FsPermission("700"));
      cluster.getFileSystem().setOwner(data, "etl", null);
      Path conf = Files.createDirectory(folder.resolve("conf"));
      Files.writeString(
          conf.resolve("core-site.xml"),
          "<configuration><property><name>fs.defaultFS</name><value>%s</value></property></configuration>"
              .formatted(cluster.getURI()));
      Path words = Files.writeString(folder.resolve("words.txt"), "one\n");
      Map<String, String> variables =
          Map.of("HADOOP_CONF_DIR", "" + conf, "HADOOP_USER_NAME", "etl");
      try (SkepServer server =
          SkepServer.unstarted(launch -> launch.environment().putAll(variables), "--no-auth")) {
        server.restart();
        Path out = server.newFolder();
        try (Connection connection = server.connect("main")) {
          run(
              connection,
              "dfs -mkdir /data/t",
              "dfs -put " + words + " /data/t",
              "CREATE EXTERNAL TABLE t (s string) LOCATION '/data/t'",
              "LOAD DATA LOCAL INPATH '" + words + "' INTO TABLE t",
              "EXPORT TABLE t TO 'hdfs:///data/exported'",
              "dfs -mv /data/exported /data/moved",
              "IMPORT TABLE copied FROM '/data/moved'",
              "INSERT OVERWRITE LOCAL DIRECTORY '" + out + "' SELECT * FROM copied",
              "dfs -rm -r /data/moved");
          assertThat(rows(connection, "SELECT s FROM copied")).containsExactly("one", "one");
          assertThat(out).isNotEmptyDirectory();
          assertThat(rows(connection, "dfs -ls /data/t"))
              .hasSize(3)
              .filteredOn(line -> line.contains(" etl "))
              .hasSize(2);
          run(connection, "SET fs.defaultFS=file:///");
          assertThat(rows(connection, "dfs -cat " + words)).containsExactly("one");
        }
      }
    }
  }

  @Test
  void keysComeFromTheEnvironmentOrFromOneSession() throws Exception {
    try (S3Server s3 = new S3Server(folder)) {
      s3.put("/open", new byte[0]);
      s3.put("/private", new byte[0]);
      s3.put("/private/t/rows", "kept".getBytes(UTF_8));
      // Later settings win: only the variables open one bucket, and only a session's key the other.
      List<String> settings =
          List.of(
              "hadoop.fs.s3a.secret.key=wrong",
              "hadoop.fs.s3a.bucket.open.aws.credentials.provider=software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider");
      Map<String, String> variables =
          Map.of("AWS_ACCESS_KEY_ID", S3Server.KEY, "AWS_SECRET_ACCESS_KEY", S3Server.SECRET);
      String[] arguments =
          Stream.concat(
                  Stream.of("--no-auth"),
                  Stream.concat(s3.settings().stream(), settings.stream())
                      .map(pair -> "--set=" + pair))
              .toArray(String[]::new);
      try (SkepServer server =
          SkepServer.unstarted(launch -> launch.environment().putAll(variables), arguments)) {
        server.restart();
        try (Connection ann = server.connect("ann");
            Connection bob = server.connect("bob")) {
          run(
              bob,
              "CREATE EXTERNAL TABLE shared (s string) LOCATION 's3://open/t'",
              "INSERT INTO shared VALUES ('one')",
              "CREATE EXTERNAL TABLE same (s string) LOCATION 's3n://open/t'");
          assertThat(row(bob, "SELECT s FROM same")).isEqualTo("one");

          run(
              ann,
              "SET fs.s3a.secret.key=" + S3Server.SECRET,
              "CREATE EXTERNAL TABLE guarded (s string) LOCATION 's3://private/t'");
          assertThat(row(ann, "SELECT s FROM guarded")).isEqualTo("kept");
          assertThat(rows(ann, "dfs -cat s3://private/t/*")).containsExactly("kept");
          assertThatThrownBy(() -> run(bob, "SELECT s FROM guarded"))
              .hasMessageContaining("ermission denied");
          assertThatThrownBy(() -> run(bob, "dfs -cat s3://private/t/rows"))
              .hasMessageContaining("ermission denied");

          run(ann, "SET fs.s3a.bucket.open.endpoint=" + s3.endpoint());
          assertThatThrownBy(() -> run(ann, "INSERT OVERWRITE TABLE shared VALUES ('two')"))
              .hasMessageContaining("while the session sets");
          assertThatThrownBy(() -> run(ann, "TRUNCATE TABLE shared FORCE"))
              .hasMessageContaining("while the session sets");
        }
      }
    }
  }
}
