package dev.skep.registry;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Random;
import java.util.function.Supplier;

/** A file that keeps room on the disk for the catalog, so that DROP works when the disk is full. */
final class Reserve {
  private static final int BYTES = 16 << 20;
  private static final int BLOCK = 64 << 10;

  private final Path file;
  private boolean whole;

  Reserve(Path file) {
    this.file = file;
  }

  /** Gives the room up while the work runs, and takes back what is left before others can. */
  <T> T lendTo(Supplier<T> work) throws IOException {
    whole = false;
    Files.deleteIfExists(file);
    try {
      return work.get();
    } finally {
      fill();
    }
  }

  void fill() {
    if (whole) {
      return;
    }
    // Zeros would take no room on a file system that compresses.
    byte[] block = new byte[BLOCK];
    new Random().nextBytes(block);
    try (OutputStream out =
        Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      for (long size = Files.size(file); size < BYTES; size += BLOCK) {
        out.write(block);
      }
      whole = true;
    } catch (IOException _) {
      // The disk is full. The next write tries again.
    }
  }
}
