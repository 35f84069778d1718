package dev.skep.tests.sqlfile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Fixtures;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** One run of a {@code .test} file, in a database of its own. docs/testing.md gives the format. */
public final class SqlFile {
  private static final Pattern FIXTURE = Pattern.compile("@JARS@/([\\w-]+)\\.jar");
  private static final int STEP_SECONDS = 120;

  /** Opens a connection as the given user. */
  public interface Connector {
    Connection connect(String user) throws SQLException;
  }

  private final Path file;
  private final SkepServer server;
  private final Connector connector;
  private final String database;
  private final Map<String, Connection> connections = new HashMap<>();

  private SqlFile(Path file, SkepServer server, Connector connector) {
    this.file = file;
    this.server = server;
    this.connector = connector;
    this.database =
        "t_" + file.getFileName().toString().replace(".test", "").replaceAll("\\W", "_");
  }

  /** Runs every step, and then fails with all those that went wrong. */
  public static void run(Path file, SkepServer server, Connector connector) throws Exception {
    new SqlFile(file, server, connector).run();
  }

  private void run() throws Exception {
    List<Step> steps = Step.parse(expand(Files.readString(file)).lines().toList());
    assertThat(steps).as("the steps of %s", file).isNotEmpty();
    try (Connection setup = connector.connect("setup")) {
      Sql.run(
          setup, "DROP DATABASE IF EXISTS " + database + " CASCADE", "CREATE DATABASE " + database);
    }
    List<String> failures = new ArrayList<>();
    for (Step step : steps) {
      try {
        perform(step);
      } catch (SQLException | AssertionError e) {
        failures.add(
            "%s:%d\n%s\n%s".formatted(file.getFileName(), step.line(), step.sql(), e.getMessage()));
      }
    }
    disconnect();
    if (!failures.isEmpty()) {
      throw new AssertionError(
          "%d of %d steps failed\n\n%s"
              .formatted(failures.size(), steps.size(), String.join("\n\n", failures)));
    }
  }

  private String expand(String text) throws IOException {
    FIXTURE
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .distinct()
        .filter(Fixtures::exists)
        .forEach(Fixtures::jar);
    Path scratch = server.newFolder();
    Project.copyFolder(Project.RESOURCES.resolve("data"), scratch.resolve("data"));
    Project.copyFolder(Project.RESOURCES.resolve("scripts"), scratch.resolve("scripts"));
    return text.replace("@EXAMPLES@", Project.EXAMPLES_JAR.toString())
        .replace("@JARS@", Fixtures.JARS.toString())
        .replace("@LIBS@", Fixtures.LIBS.toString())
        .replace("@DATA@", scratch.resolve("data").toString())
        .replace("@SCRIPTS@", scratch.resolve("scripts").toString())
        .replace("@TMP@", Files.createDirectory(scratch.resolve("tmp")).toString())
        .replace("@DB@", database);
  }

  private void perform(Step step) throws SQLException, IOException {
    switch (step.verb()) {
      case "statement" -> execute(connection(step), step);
      case "query" -> {
        List<String> actual = execute(connection(step), step);
        if (!actual.equals(step.expected())) {
          throw new AssertionError(
              "expected\n%s\nbut got\n%s"
                  .formatted(String.join("\n", step.expected()), String.join("\n", actual)));
        }
      }
      case "contains" -> checkFragments(step, String.join("\n", execute(connection(step), step)));
      case "error" -> checkFragments(step, errorOf(connection(step), step));
      case "close" -> connections.remove(step.connection()).close();
      case "copy" -> {
        Path to = Path.of(step.words().get(2));
        Files.createDirectories(to.getParent());
        Files.copy(Path.of(step.words().get(1)), to, StandardCopyOption.REPLACE_EXISTING);
      }
      case "remove" -> Files.delete(Path.of(step.words().get(1)));
      case "restart" -> {
        disconnect();
        server.restart();
      }
      default -> throw new AssertionError("unknown step " + step.verb());
    }
  }

  private static List<String> execute(Connection connection, Step step) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(STEP_SECONDS);
      return statement.execute(step.sql())
          ? ResultText.of(statement.getResultSet(), step.has("labels"), step.has("ordered"))
          : List.of();
    }
  }

  private static String errorOf(Connection connection, Step step) {
    try {
      throw new AssertionError("expected an error, but got " + execute(connection, step));
    } catch (SQLException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static void checkFragments(Step step, String text) {
    assertThat(step.expected()).as("the fragments to look for").isNotEmpty();
    for (String fragment : step.expected()) {
      if (fragment.startsWith("!")) {
        assertThat(text).doesNotContainIgnoringCase(fragment.substring(1));
      } else {
        assertThat(text).containsIgnoringCase(fragment);
      }
    }
  }

  private Connection connection(Step step) throws SQLException {
    Connection connection = connections.get(step.connection());
    if (connection == null) {
      connection = connector.connect(step.connection());
      connections.put(step.connection(), connection);
      Sql.run(connection, "USE " + database);
    }
    return connection;
  }

  private void disconnect() throws SQLException {
    for (Connection connection : connections.values()) {
      connection.close();
    }
    connections.clear();
  }
}
