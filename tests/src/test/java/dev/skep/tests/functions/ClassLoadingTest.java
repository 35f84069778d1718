package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Fixtures;
import dev.skep.tests.SkepServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClassLoadingTest {
  private static final String CREATE = "CREATE TEMPORARY FUNCTION probe AS 'loading.Probe'";

  private final Path jar = Fixtures.jar("loading");
  private Connection connection;
  private Path folder;

  @BeforeEach
  void connect() throws Exception {
    connection = SkepServer.shared().connectToNewDatabase();
    folder = SkepServer.shared().newFolder();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void aJarComesFirstButForTheSharedApis() throws SQLException {
    run(connection, "ADD JAR " + jar, CREATE);

    assertThat(probe("loader", "com.google.common.base.Strings")).isEqualTo("own");
    assertThat(probe("loader", "org.apache.hadoop.hive.ql.udf.UsersOwn")).isEqualTo("own");
    assertThat(probe("loader", "org.apache.hadoop.hive.serde2.SerDeStats")).isEqualTo("engine");
    assertThat(probe("service", "")).isEqualTo("provided");
    assertThat(probe("resource", "greeting.txt")).isEqualTo("hello from the jar");
  }

  @Test
  void theLibrariesThatHiveSuppliesAreThere() throws SQLException {
    run(connection, "ADD JAR " + jar, CREATE);
    for (String name :
        new String[] {
          "org.apache.commons.lang.StringUtils",
          "org.apache.commons.lang3.StringUtils",
          "org.apache.commons.logging.LogFactory",
          "org.apache.commons.codec.binary.Base64",
          "org.apache.commons.collections.CollectionUtils",
          "org.apache.commons.io.IOUtils",
          "org.apache.commons.math3.util.FastMath",
          "org.apache.log4j.Logger",
          "org.slf4j.LoggerFactory",
          "com.google.common.collect.Lists",
          "com.google.gson.Gson",
          "com.fasterxml.jackson.databind.ObjectMapper",
          "org.codehaus.jackson.map.ObjectMapper",
          "org.joda.time.DateTime",
          "org.json.JSONObject"
        }) {
      assertThat(probe("loader", name)).as(name).isEqualTo("engine");
    }
  }

  @Test
  void aDependencyMayBeAddedAfterTheFunction() throws Exception {
    Zips.split(jar, Zips.HELPER, folder.resolve("main.jar"), folder.resolve("helper.jar"));
    run(connection, "ADD JAR " + folder.resolve("main.jar"), CREATE);
    assertThatThrownBy(() -> probe("help", "")).hasMessageContainingAll("probe", "loading.Helper");

    run(connection, "ADD JAR " + folder.resolve("helper.jar"));
    assertThat(probe("help", "")).isEqualTo("helped");

    run(connection, "CREATE FUNCTION kept AS 'loading.Probe'", "DELETE JARS");
    assertThat(row(connection, "SELECT kept('help', '')")).isEqualTo("helped");
    assertThatThrownBy(() -> probe("help", "")).hasMessageContainingAll("loading.Probe", "ADD JAR");
  }

  @Test
  void aFunctionGetsTheJarsAndFilesThatItRequires() throws Exception {
    Path helper = folder.resolve("helper.jar");
    Zips.split(jar, Zips.HELPER, folder.resolve("main.jar"), helper);
    Path file = Files.writeString(folder.resolve("word.txt"), "you");
    run(
        connection,
        "ADD JAR " + folder.resolve("main.jar"),
        "CREATE TEMPORARY FUNCTION requiring AS 'loading.Requiring'",
        CREATE);

    assertThat(row(connection, "SELECT requiring('" + helper + "', '" + file + "')"))
        .isEqualTo("helped you");
    assertThat(probe("list", ".")).isEqualTo("[]");
  }

  @Test
  void staticStateIsEachSessionsOwn() throws SQLException {
    try (Connection other = SkepServer.shared().connect("main")) {
      run(connection, "ADD JAR " + jar, CREATE);
      run(other, "ADD JAR " + jar, CREATE);

      assertThat(probe("count", "")).isEqualTo("1");
      assertThat(row(other, "SELECT probe('count', '')")).isEqualTo("1");
    }
  }

  @Test
  void aClassForANewerJavaNamesBothVersions() throws Exception {
    Map<String, byte[]> entries = Zips.read(jar);
    entries.get("loading/Probe.class")[7] = 44 + 80;
    run(connection, "ADD JAR " + Zips.write(folder.resolve("future.jar"), entries));

    assertThatThrownBy(() -> run(connection, CREATE))
        .hasMessageContainingAll("loading.Probe", "Java 80", "Java " + Runtime.version().feature());
  }

  @Test
  void aDamagedClassIsNamed() throws Exception {
    run(connection, "ADD JAR " + Zips.write(folder.resolve("bad.jar"), "loading/Probe.class", "?"));

    assertThatThrownBy(() -> run(connection, CREATE))
        .hasMessageContainingAll("loading.Probe", "not a class file");
  }

  private String probe(String action, String name) throws SQLException {
    return row(connection, "SELECT probe('" + action + "', '" + name + "')");
  }
}
