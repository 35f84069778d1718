package dev.skep.server.config;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skep.storage.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One server's hold on a home. The system releases it however the process ends. */
public final class HomeLock implements AutoCloseable {
  private final Home home;
  private final FileChannel channel;

  private HomeLock(Home home, FileChannel channel) {
    this.home = home;
    this.channel = channel;
  }

  /** Creates the home if need be, takes it, and clears what an earlier server left behind. */
  public static HomeLock acquire(Home named) {
    try {
      Home home = named.created();
      FileChannel channel = FileChannel.open(home.lock(), CREATE, WRITE);
      if (channel.tryLock() == null) {
        channel.close();
        throw new StartupException("Another server is using the home " + home.root());
      }
      Files.deleteIfExists(home.addresses());
      for (Path scratch : List.of(home.sessions(), home.workers(), home.temporary())) {
        Folders.delete(scratch);
        Files.createDirectories(scratch);
      }
      Files.createDirectories(home.warehouse());
      Files.createDirectories(home.logs());
      return new HomeLock(home, channel);
    } catch (IOException e) {
      throw new StartupException("Cannot use " + named.root() + " as the home: " + e, e);
    }
  }

  /** The home, with symbolic links resolved. */
  public Home home() {
    return home;
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(home.addresses());
    }
  }
}
