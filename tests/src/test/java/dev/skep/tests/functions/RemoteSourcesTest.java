package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Resources from a web server and a Maven repository on loopback. */
class RemoteSourcesTest {
  private static final String PROBE = "CREATE TEMPORARY FUNCTION probe AS 'loading.Probe'";
  private static final int LIMIT = 1024 * 1024;

  @TempDir static Path served;
  private static HttpServer web;
  private static String base;
  private static SkepServer server;
  private Connection connection;

  @BeforeAll
  static void start() throws IOException {
    web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    base = "http://127.0.0.1:" + web.getAddress().getPort();
    web.createContext("/", SimpleFileServer.createFileHandler(served));
    web.createContext("/cut.txt", exchange -> begin(exchange, 1000, 10).close());
    web.createContext("/stalls.txt", exchange -> begin(exchange, 1000, 10));
    web.createContext("/endless.txt", exchange -> begin(exchange, 0, 2 * LIMIT).close());
    web.createContext("/moved.jar", RemoteSourcesTest::redirect);
    web.start();

    Files.copy(Fixtures.jar("v1"), served.resolve("v1.jar"));
    Zips.split(
        Fixtures.jar("loading"),
        Zips.HELPER,
        publish("main", dependency("org.example:helper"), dependency("org.apache.hive:hive-exec")),
        publish("helper"));
    Files.copy(Fixtures.jar("v1"), publish("other", dependency("org.example:helper")));
    Files.copy(Fixtures.jar("v1"), publish("broken", dependency("org.example:absent")));
    Files.write(publish("huge"), new byte[2 * LIMIT]);
    server =
        SkepServer.start(
            "--no-auth",
            "--set=resource.repositories=" + base + "/maven",
            "--set=resource.max-size=" + LIMIT,
            "--set=resource.stall-timeout=5s");
  }

  @AfterAll
  static void stop() {
    web.stop(0);
    server.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = server.connectToNewDatabase();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void aUrlIsFetchedAndItsSecretsAreNotKept() throws SQLException {
    String url = base.replace("://", "://ann:secret@") + "/moved.jar?token=secret";
    run(connection, "CREATE FUNCTION f AS 'fixtures.Version' USING JAR '" + url + "'");

    assertThat(row(connection, "SELECT f('a')")).isEqualTo("a v1");
    assertThat(row(connection, "SHOW CREATE FUNCTION f")).endsWith("'" + base + "/moved.jar'");
  }

  @Test
  void aFailedDownloadSaysWhyAndLeavesNothing() throws Exception {
    assertRefused("ADD FILE " + base + "/absent.txt", "absent.txt", "404");
    assertRefused("ADD FILE " + base + "/cut.txt", "cut.txt", "cut off");
    assertRefused("ADD FILE " + base + "/endless.txt", "endless.txt", "resource.max-size");
    assertRefused("ADD FILE " + base + "/stalls.txt", "stalls.txt", "stalled");

    assertThat(rows(connection, "LIST FILES")).isEmpty();
    Path ivy = server.home().resolve("tmp/ivy");
    Await.until(
        "no part of a download is left",
        () ->
            Project.filesUnder(server.home().resolve("tmp"), "").stream()
                .allMatch(file -> file.startsWith(ivy)));
  }

  @Test
  void ivyBringsDependenciesButNotHive() throws SQLException {
    run(connection, "ADD JAR ivy://org.example:main:1.0 ivy://org.example:other:1.0", PROBE);
    assertThat(row(connection, "SELECT probe('help', '')")).isEqualTo("helped");
    assertThat(jars()).containsExactly("main", "helper", "other");

    run(connection, "DELETE JAR ivy://org.example:main:1.0");
    assertThat(jars()).containsExactly("other", "helper");
  }

  @Test
  void ivyLeavesOutWhatItIsToldTo() throws SQLException {
    for (String option : List.of("transitive=false", "exclude=a:b,org.example:helper")) {
      run(connection, "DELETE JARS", "ADD JAR ivy://org.example:main:1.0?" + option);
      assertThat(jars()).containsExactly("main");
    }
  }

  @Test
  void ivyNamesWhatIsWrong() throws SQLException {
    assertRefused("ADD JAR ivy://org.example:broken:1.0", "org.example", "absent", "not found");
    assertRefused("ADD JAR ivy://org.example:huge:1.0", "resource.max-size");
    assertRefused("ADD JAR ivy://org.example:main", "group:name:version");
    assertRefused("ADD JAR ivy://org.example:main:1.0?transative=false", "transative");
    assertThat(jars()).isEmpty();
  }

  private void assertRefused(String sql, String... fragments) {
    assertThatThrownBy(() -> run(connection, sql)).hasMessageContainingAll(fragments);
  }

  private List<String> jars() throws SQLException {
    return rows(connection, "LIST JARS").stream().map(source -> source.split(":")[2]).toList();
  }

  private static HttpExchange begin(HttpExchange exchange, int announced, int sent)
      throws IOException {
    exchange.sendResponseHeaders(200, announced);
    exchange.getResponseBody().write(new byte[sent]);
    exchange.getResponseBody().flush();
    return exchange;
  }

  private static void redirect(HttpExchange exchange) throws IOException {
    boolean known =
        "Basic YW5uOnNlY3JldA==".equals(exchange.getRequestHeaders().getFirst("Authorization"));
    exchange.getResponseHeaders().add("Location", base + "/v1.jar");
    exchange.sendResponseHeaders(known ? 302 : 401, -1);
    exchange.close();
  }

  /** Writes a module's POM, and gives the place for its jar. */
  private static Path publish(String name, String... dependencies) throws IOException {
    Path folder = Files.createDirectories(served.resolve("maven/org/example/" + name + "/1.0"));
    Files.writeString(
        folder.resolve(name + "-1.0.pom"),
        "<project><modelVersion>4.0.0</modelVersion>%s<dependencies>%s</dependencies></project>"
            .formatted(coordinates("org.example:" + name), String.join("", dependencies)));
    return folder.resolve(name + "-1.0.jar");
  }

  private static String dependency(String module) {
    return "<dependency>" + coordinates(module) + "</dependency>";
  }

  private static String coordinates(String module) {
    return "<groupId>%s</groupId><artifactId>%s</artifactId><version>1.0</version>"
        .formatted((Object[]) module.split(":"));
  }
}
