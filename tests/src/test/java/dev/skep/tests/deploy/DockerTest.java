package dev.skep.tests.deploy;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.run;
import static dev.skep.tests.deploy.Commands.fail;
import static dev.skep.tests.deploy.Commands.installed;
import static dev.skep.tests.deploy.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.HiveDriver;
import dev.skep.tests.Ports;
import dev.skep.tests.Postgres;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.ComposeContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.yaml.snakeyaml.Yaml;

/** The image and the Compose file: in Docker where an engine answers, and always without one. */
class DockerTest {
  private static final Path DOCKER = Project.ROOT.resolve("docker");

  @TempDir Path folder;

  /** On a copy, so that the checkout's own secrets are neither read nor made. */
  @BeforeEach
  void makeSecrets() throws IOException {
    Files.copy(DOCKER.resolve("make-secrets"), folder.resolve("make-secrets"));
    Files.writeString(
        folder.resolve("compose.yaml"),
        Files.readString(DOCKER.resolve("compose.yaml"))
            .replace("context: ..", "context: " + Project.ROOT));
    succeed(new ProcessBuilder("sh", "make-secrets").directory(folder.toFile()));
  }

  @Test
  void composeAcceptsTheFileAndPublishesOnLoopbackOnly() throws IOException {
    List<String> published = new ArrayList<>();
    for (Map<String, Object> service : services().values()) {
      ((List<?>) service.getOrDefault("ports", List.of()))
          .forEach(port -> published.add("" + port));
    }
    assertThat(published).hasSizeGreaterThan(1).allMatch(port -> port.contains("127.0.0.1"));
  }

  @Test
  void theEntryPointAndSettingsWorkAgainstPostgres() throws Exception {
    assumeTrue(installed("tini") && installed("python3"), "tini or python3 is not installed");
    Map<String, String> environment = new HashMap<>();
    for (String assignment : instructions("ENV")) {
      String[] parts = assignment.split("=", 2);
      environment.put(parts[0], parts[1]);
    }
    ((Map<?, ?>) services().get("skep").get("environment"))
        .forEach((name, value) -> environment.put("" + name, "" + value));

    try (Postgres postgres = Postgres.installed(secret("postgres_password"))) {
      // Only what names the container's own folders and network is changed.
      String database = postgres.url().replaceAll("jdbc:postgresql://|\\?.*", "");
      environment.replaceAll(
          (_, value) ->
              value
                  .replace("postgres:5432/skep", database)
                  .replace("/run/secrets", folder + "/secrets")
                  .replace("/opt/skep", Project.ROOT.toString())
                  .replace("$PATH", System.getenv("PATH")));
      environment.keySet().removeAll(List.of("SKEP_HOME", "SKEP_CACHE"));
      List<String> entryPoint = new Yaml().load(instructions("ENTRYPOINT").getLast());
      assertThat(instructions("CMD")).containsExactly("[\"server\"]");

      try (SkepServer server =
          SkepServer.unstarted(
              builder -> {
                builder.command().removeFirst();
                builder.command().addAll(0, entryPoint);
                builder.environment().putAll(environment);
              })) {
        ProcessBuilder health = new ProcessBuilder(DOCKER.resolve("healthcheck").toString());
        health.environment().put("SKEP_HOME", server.home().toString());
        assertThat(fail(health)).contains("not ready");
        server.restart();
        succeed(health);
        mainJob(server.hive2Url(), Project.EXAMPLES_JAR.toString(), folder + "/secrets");
        assertThat(server.home().resolve("catalog.db")).doesNotExist();
        assertThat(server.stop()).isZero();
      }
    }
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void composeUpGivesAServer() throws Exception {
    assumeTrue(Postgres.dockerAnswers() && installed("docker"), "No Docker engine answers");
    String port = "" + Ports.free();
    try (ComposeContainer compose =
        new ComposeContainer(folder.resolve("compose.yaml").toFile())
            .withBuild(true)
            .withEnv(Map.of("HIVE2_PORT", port, "HTTP_PORT", "" + Ports.free()))
            .waitingFor("skep", Wait.forHealthcheck().withStartupTimeout(Duration.ofMinutes(5)))) {
      compose.start();
      mainJob(
          "jdbc:hive2://127.0.0.1:" + port, "/opt/skep/examples/skep-examples.jar", "/run/secrets");
    }
  }

  private void mainJob(String url, String jar, String secrets) throws IOException, SQLException {
    assertThatThrownBy(() -> HiveDriver.connect(url, "admin", "wrong"))
        .hasMessageContaining("Error validating the login");
    try (Connection connection = HiveDriver.connect(url, "admin", secret("admin_password"))) {
      run(
          connection,
          "CREATE FUNCTION strip AS 'dev.skep.examples.Strip' USING JAR '" + jar + "'",
          "CREATE TABLE words AS SELECT 'hadoop' AS word");
      assertThat(row(connection, "SELECT strip(word, 'ha') FROM words")).isEqualTo("doop");
      assertThat(
              row(
                  connection,
                  "SELECT TRANSFORM(word) USING 'python3 -c \"print(input().upper())\"' AS loud FROM words"))
          .isEqualTo("HADOOP");
      assertThatThrownBy(() -> run(connection, "ADD FILE '" + secrets + "/postgres_password'"))
          .hasMessageContaining("postgres_password");
    }
  }

  private String secret(String name) throws IOException {
    return Files.readString(folder.resolve("secrets").resolve(name)).strip();
  }

  /** The arguments of each instruction of this kind in the Dockerfile. */
  private static List<String> instructions(String kind) throws IOException {
    return Files.readAllLines(DOCKER.resolve("Dockerfile")).stream()
        .filter(line -> line.startsWith(kind + " "))
        .map(line -> line.substring(kind.length() + 1))
        .toList();
  }

  /** As Compose's own {@code config} command understands them. */
  private Map<String, Map<String, Object>> services() throws IOException {
    assumeTrue(installed("docker-compose"), "docker-compose is not installed");
    Map<String, Map<String, Map<String, Object>>> model =
        new Yaml()
            .load(
                succeed(new ProcessBuilder("docker-compose", "config").directory(folder.toFile())));
    return model.get("services");
  }
}
