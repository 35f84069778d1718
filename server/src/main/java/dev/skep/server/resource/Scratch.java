package dev.skep.server.resource;

import dev.skep.storage.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A new folder with an unguessable name, gone on close. */
record Scratch(Path path) implements AutoCloseable {
  static Scratch in(Path parent) throws IOException {
    return new Scratch(Files.createDirectories(parent.resolve(UUID.randomUUID().toString())));
  }

  @Override
  public void close() throws IOException {
    Folders.delete(path);
  }
}
