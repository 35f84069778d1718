package dev.skep.server;

import dev.skep.server.command.HomeOptions;
import dev.skep.server.config.Addresses;
import dev.skep.server.config.HomeLock;
import dev.skep.server.config.Installation;
import dev.skep.server.config.Logging;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code skep server}. */
@Command(
    name = "server",
    description = "Runs the server in the foreground, until SIGTERM or Ctrl-C.")
final class ServerCommand implements Callable<Integer> {
  @Mixin private HomeOptions options = new HomeOptions();

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "Where to listen (default: 127.0.0.1).")
  private @Nullable String bind;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The HTTP port (default: 8765; 0 picks a free one).")
  private @Nullable String port;

  @Option(
      names = "--hive2-port",
      paramLabel = "N",
      description = "HiveServer2's port (default: 10000; 0 picks a free one).")
  private @Nullable String hive2Port;

  @Option(
      names = "--no-auth",
      description = "Takes any name and password for an admin's. On loopback only.")
  private boolean noAuth;

  @Override
  public Integer call() throws Exception {
    Settings settings = options.settings(fromOptions());
    HomeLock lock = HomeLock.acquire(options.home());
    Logging.start(lock.home(), settings);
    Daemon daemon = new Daemon(settings, lock, Installation.current(), InstantSource.system());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(daemon), "shutdown"));
    Addresses at = daemon.start();
    System.out.printf(
        "Skep is ready at jdbc:skep://%s:%d/default%s and jdbc:hive2://%s:%d/default%s (home: %s)%n",
        at.host(),
        at.port(),
        at.tls() ? "?ssl=true" : "",
        at.host(),
        at.hive2Port(),
        at.tls() ? ";ssl=true" : "",
        lock.home().root());
    System.out.printf(
        "The console is at %s://%s:%d/%n", at.tls() ? "https" : "http", at.host(), at.port());
    daemon.makeStartupCaches();
    Thread.currentThread().join();
    return 0;
  }

  private static void stop(Daemon daemon) {
    boolean wasServing = daemon.drain();
    daemon.close();
    if (wasServing) {
      // An orderly stop is a success, which the JVM would report as death by a signal.
      Runtime.getRuntime().halt(0);
    }
  }

  private Map<String, String> fromOptions() {
    Map<String, String> given = new HashMap<>();
    given.compute(ServerSettings.BIND.name(), (_, _) -> bind);
    given.compute(ServerSettings.PORT.name(), (_, _) -> port);
    given.compute(ServerSettings.HIVE2_PORT.name(), (_, _) -> hive2Port);
    if (noAuth) {
      given.put(ServerSettings.AUTH_ENABLED.name(), "false");
    }
    return given;
  }
}
