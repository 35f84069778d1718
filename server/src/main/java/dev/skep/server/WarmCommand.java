package dev.skep.server;

import dev.skep.server.config.Installation;
import dev.skep.server.config.StartupException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code skep warm}. */
@Command(
    name = "warm",
    description = "Makes the start-up caches now, as a server otherwise does in the background.")
final class WarmCommand implements Callable<Integer> {
  @Override
  public Integer call() throws InterruptedException {
    Installation installation = Installation.current();
    Path folder = installation.cache().orElseThrow(() -> new StartupException("SKEP_CACHE is off"));
    try (StartupCaches caches = new StartupCaches(installation, folder, InstantSource.system())) {
      caches.make(() -> false);
    } catch (IOException e) {
      throw new StartupException("No start-up caches were made: " + e.getMessage(), e);
    }
    System.out.println("The start-up caches are in " + folder);
    return 0;
  }
}
