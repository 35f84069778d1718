package dev.skep.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** An empty PostgreSQL: in a container where Docker runs, and otherwise the installed one. */
public record Postgres(String url, AutoCloseable server) implements AutoCloseable {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  public static boolean dockerAnswers() {
    boolean mayHaveDocker =
        System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock"));
    return mayHaveDocker && DockerClientFactory.instance().isDockerAvailable();
  }

  public static Postgres start() throws Exception {
    if (dockerAnswers()) {
      PostgreSQLContainer container = new PostgreSQLContainer("postgres:17-alpine");
      container.withUrlParam("user", container.getUsername());
      container.withUrlParam("password", container.getPassword());
      container.start();
      return new Postgres(container.getJdbcUrl(), container);
    }
    return installed("any");
  }

  @Override
  public void close() throws Exception {
    server.close();
  }

  /** The installed one. It asks the user skep for this password, which ends the URL. */
  public static Postgres installed(String password) throws Exception {
    assumeTrue(programs().isPresent(), "PostgreSQL is not installed");
    Path programs = programs().orElseThrow();
    Path folder = Files.createTempDirectory("skep-postgres");
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    int port = Ports.free();
    Files.writeString(folder.resolve("password"), password);
    run(
        folder,
        programs.resolve("initdb"),
        "-D",
        "data",
        "-U",
        "skep",
        "-A",
        "scram-sha-256",
        "--pwfile=password",
        "-E",
        "UTF8",
        "-N");
    Path control = programs.resolve("pg_ctl");
    String options = "-h 127.0.0.1 -p " + port + " -k ''";
    run(folder, control, "-D", "data", "-l", "log", "-o", options, "-w", "start");
    return new Postgres(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=skep&password=" + password,
        () -> {
          run(folder, control, "-D", "data", "-m", "immediate", "-w", "stop");
          Project.deleteFolder(folder);
        });
  }

  /** The folder of initdb: on the PATH, or where Debian keeps it. */
  private static Optional<Path> programs() {
    String[] versions = Path.of("/usr/lib/postgresql").toFile().list();
    return Stream.concat(
            Arrays.stream(System.getenv("PATH").split(":")),
            Stream.ofNullable(versions)
                .flatMap(Arrays::stream)
                .map(version -> "/usr/lib/postgresql/" + version + "/bin"))
        .map(Path::of)
        .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
        .findFirst();
  }

  private static void run(Path folder, Path program, String... arguments) throws Exception {
    // PostgreSQL refuses to run as root.
    List<String> command =
        new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.add(program.toString());
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command + " failed:\n" + output);
    }
  }
}
