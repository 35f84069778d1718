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
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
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
  void theMetastoreProfileIsAttachedAndSharesItsFolders() throws IOException {
    var services =
        services("--env-file", "" + DOCKER.resolve("metastore.env"), "--profile", "metastore");
    assertThat(services.get("skep").get("environment").toString())
        .contains("SKEP_HIVE_METASTORE_URIS=thrift://metastore:9083");
    for (String name : List.of("skep", "metastore")) {
      assertThat(services.get(name).get("volumes").toString()).contains("/opt/hive/data");
    }
  }

  @Test
  void theEntryPointAndSettingsWorkAgainstPostgres() throws Exception {
    Image image = image();
    Map<String, String> environment =
        image.environment((Map<?, ?>) services().get("skep").get("environment"));
    try (Postgres postgres = Postgres.installed(secret("postgres_password"))) {
      String database = postgres.url().replaceAll("jdbc:postgresql://|\\?.*", "");
      environment.replaceAll((_, value) -> value.replace("postgres:5432/skep", database));
      try (SkepServer server = image.server(environment)) {
        ProcessBuilder health = new ProcessBuilder(image.placed("/opt/skep/bin/healthcheck"));
        health.environment().put("SKEP_HOME", server.home().toString());
        assertThat(fail(health)).contains("not ready");
        server.restart();
        succeed(health);
        mainJob(
            server.hive2Url(),
            image.placed("/opt/skep/examples/skep-examples.jar"),
            image.placed("/run/secrets"));
        assertThat(server.home().resolve("catalog.db")).doesNotExist();
        assertThat(server.stop()).isZero();
      }
    }
  }

  @Test
  @Tag("long")
  void theSparkProfileRunsAQueryOnItsCluster() throws Exception {
    Image image = image();
    var services = services("--env-file", "" + DOCKER.resolve("spark.env"), "--profile", "spark");
    String port = "" + Ports.free();
    UnaryOperator<String> onLoopback =
        text -> text.replace("spark-master", "127.0.0.1").replace("7077", port);
    Map<String, String> environment =
        image.environment((Map<?, ?>) services.get("skep").get("environment"));
    environment.replaceAll((_, value) -> onLoopback.apply(value));
    environment.put("SKEP_SPARK_DRIVER_HOST", "127.0.0.1");
    environment.keySet().removeIf(name -> name.startsWith("SKEP_CATALOG_"));
    List<Process> daemons = new ArrayList<>();
    try (SkepServer server = image.server(environment)) {
      for (String name : List.of("spark-master", "spark-worker-1")) {
        var daemon = new ProcessBuilder(new ArrayList<>());
        for (String part : List.of("entrypoint", "command")) {
          ((List<?>) services.get(name).get(part))
              .forEach(word -> daemon.command().add(onLoopback.apply("" + word)));
        }
        daemon.command().addAll(4, List.of("--webui-port", "0"));
        daemon.environment().putAll(image.environment(Map.of("SPARK_LOCAL_IP", "127.0.0.1")));
        daemons.add(
            daemon
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile())
                .start());
      }
      server.restart();
      try (Connection connection = server.connect("admin", secret("admin_password"))) {
        run(connection, "CREATE TABLE numbers AS SELECT explode(array(1, 2, 3)) AS n");
        assertThat(row(connection, "SELECT sum(n) FROM numbers")).isEqualTo("6");
        assertThat(folder.resolve("spark-worker-1.log"))
            .content()
            .contains("Asked to launch executor");
      }
    } finally {
      for (Process daemon : daemons) {
        daemon.descendants().forEach(ProcessHandle::destroyForcibly);
        daemon.destroyForcibly().waitFor();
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

  private Image image() throws IOException {
    Image image = Image.in(Files.createDirectories(folder.resolve("image/run")).getParent());
    Project.copyFolder(folder.resolve("secrets"), image.root().resolve("run/secrets"));
    return image;
  }

  /** As Compose's own {@code config} command understands them. */
  private Map<String, Map<String, Object>> services(String... options) throws IOException {
    assumeTrue(installed("docker-compose"), "docker-compose is not installed");
    List<String> command = new ArrayList<>(List.of("docker-compose", "config"));
    command.addAll(1, List.of(options));
    Map<String, Map<String, Map<String, Object>>> model =
        new Yaml().load(succeed(new ProcessBuilder(command).directory(folder.toFile())));
    return model.get("services");
  }
}
