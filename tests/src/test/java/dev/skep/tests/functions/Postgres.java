package dev.skep.tests.functions;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.Project;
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
record Postgres(String url, AutoCloseable server) implements AutoCloseable {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  static Postgres start() throws Exception {
    boolean mayHaveDocker =
        System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock"));
    if (mayHaveDocker && DockerClientFactory.instance().isDockerAvailable()) {
      PostgreSQLContainer container = new PostgreSQLContainer("postgres:17-alpine");
      container.withUrlParam("user", container.getUsername());
      container.withUrlParam("password", container.getPassword());
      container.start();
      return new Postgres(container.getJdbcUrl(), container);
    }
    Optional<Path> programs = programs();
    assumeTrue(programs.isPresent(), "Neither Docker nor PostgreSQL is installed");
    return installed(programs.get());
  }

  @Override
  public void close() throws Exception {
    server.close();
  }

  private static Postgres installed(Path programs) throws Exception {
    Path folder = Files.createTempDirectory("skep-postgres");
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    int port = Ports.free();
    run(
        folder,
        programs.resolve("initdb"),
        "-D",
        "data",
        "-U",
        "skep",
        "-A",
        "trust",
        "-E",
        "UTF8",
        "-N");
    Path control = programs.resolve("pg_ctl");
    String options = "-h 127.0.0.1 -p " + port + " -k ''";
    run(folder, control, "-D", "data", "-l", "log", "-o", options, "-w", "start");
    return new Postgres(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=skep",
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
