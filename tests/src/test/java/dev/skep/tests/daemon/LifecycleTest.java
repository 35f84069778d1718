package dev.skep.tests.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Starting, stopping, and the settings that change how the pool behaves. */
class LifecycleTest {
  @TempDir Path folder;

  @Test
  void aStartThatCannotSucceedSaysWhyInOneLine() throws Exception {
    SkepServer running = SkepServer.shared();
    assertThat(refusal(running.home())).contains("Another server is using the home");
    assertThat(refusal(folder, "--hive2-port", "0", "--port", "" + running.port()))
        .contains("" + running.port(), "--port");
    assertThat(refusal(folder, "--set", "prot=1")).contains("Unknown setting prot");
    assertThat(refusal(folder, "--port", "high")).contains("Malformed setting port");
  }

  @Test
  void theCommandWorksThroughALink() throws Exception {
    Path link =
        Files.createSymbolicLink(folder.resolve("my skep"), Project.ROOT.resolve("bin/skep"));
    Process process = Project.skep(List.of()).command(link.toString(), "--version").start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).startsWith("Skep ");
  }

  @Test
  @Tag("long")
  void aSmallPoolQueuesRetriesAndDrains() throws Exception {
    try (SkepServer server =
        SkepServer.start(
            "--no-auth",
            "--set",
            "worker.max=1",
            "--set",
            "worker.queue-size=1",
            "--set",
            "worker.retry=true")) {
      Connection first = Unruly.install(server.connect("ann"));
      assertThat(Unruly.act(first, "exit-once " + server.newFolder().resolve("once"))).isPositive();

      Path gate = server.newFolder();
      Future<Long> held = Unruly.hold(first, gate);
      FutureTask<String> queued =
          new FutureTask<>(() -> Sql.row(server.connect("ann"), "SELECT 2"));
      Thread.ofPlatform().daemon().start(queued);
      Connection third = server.connect("ann");
      Await.until(
          "one is queued", () -> Sql.rows(third, "SHOW QUERIES").toString().contains("QUEUED"));
      assertThatThrownBy(() -> Sql.row(third, "SELECT 3"))
          .hasMessageContaining("The queue is full");

      List<ProcessHandle> workers = server.process().descendants().toList();
      server.process().destroy();
      Await.until("it drains", () -> health(server) == 503);
      assertThatThrownBy(() -> Sql.row(third, "SELECT 3")).hasMessageContaining("stopping");
      Files.createFile(gate.resolve("go"));
      assertThat(held.get()).isPositive();
      assertThat(queued.get()).isEqualTo("2");
      assertThat(server.stop()).isZero();
      assertThat(workers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }
  }

  @Test
  void unconfinedItRefusesDevelopersAndStillLeavesNoSurvivors() throws Exception {
    try (SkepServer server = SkepServer.start("--set", "worker.confine=false")) {
      Connection admin = Unruly.install(server.connect("admin", server.adminPassword()));
      Sql.run(admin, "CREATE USER dev PASSWORD 'long enough secret' ROLE developer");
      assertThatThrownBy(() -> server.connect("dev", "long enough secret"))
          .hasMessageContaining("worker.allow-unconfined-developers");

      Path pid = server.newFolder().resolve("pid");
      String fork = (OS.LINUX.isCurrentOs() ? "detach " : "fork ") + pid;
      Thread.ofPlatform()
          .daemon()
          .start(
              new FutureTask<>(
                  () ->
                      Sql.rows(
                          admin, Unruly.sql("evaluate", fork) + ", unruly('close', 'block')")));
      Await.until("it has forked", () -> Files.exists(pid) && Files.size(pid) > 0);
      List<ProcessHandle> family = server.process().descendants().toList();
      if (OS.LINUX.isCurrentOs()) {
        // As if they were killed with the server: they get no chance to clean up.
        for (ProcessHandle child : server.process().children().toList()) {
          if (child.info().command().orElse("").endsWith("/java")) {
            new ProcessBuilder("sh", "-c", "kill -STOP " + child.pid()).start().waitFor();
          }
        }
      }
      server.kill();
      family.forEach(process -> Unruly.awaitEnd(process.pid()));
      Unruly.awaitEnd(Long.parseLong(Files.readString(pid).strip()));
    }
  }

  private static int health(SkepServer server) throws Exception {
    URI uri = URI.create("http://127.0.0.1:" + server.port() + "/health");
    return ((HttpURLConnection) uri.toURL().openConnection()).getResponseCode();
  }

  private static String refusal(Path home, String... options) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("server", "--home", home.toString()));
    arguments.addAll(List.of(options));
    Process process = Project.skep(arguments).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isEqualTo(1);
    assertThat(output).hasLineCount(1);
    return output;
  }
}
