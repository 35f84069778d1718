package dev.skep.server.operation;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skep.rows.Batch;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A result's unread batches, in memory and then on disk. Its operation guards it. */
final class Spool {
  /** The bytes that all results share. No one result gets more than a quarter. */
  static final class Budget {
    private final long total;
    private final AtomicLong used = new AtomicLong();

    Budget(long total) {
      this.total = total;
    }

    boolean take(long bytes, long alreadyHeld) {
      if (alreadyHeld + bytes > total / 4) {
        return false;
      }
      if (used.addAndGet(bytes) > total) {
        release(bytes);
        return false;
      }
      return true;
    }

    void release(long bytes) {
      used.addAndGet(-bytes);
    }
  }

  /** Where results may wait. */
  record Space(Path folder, Budget memory, Budget disk) {}

  private sealed interface Entry {}

  private record InMemory(Batch batch, long charged) implements Entry {}

  private record OnDisk(long position, int length) implements Entry {}

  private final Space space;
  private final Deque<Entry> entries = new ArrayDeque<>();
  private long memoryHeld;
  private @Nullable FileChannel file;
  private long fileLength;

  Spool(Space space) {
    this.space = space;
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** False if there is no room until some has been read. An empty spool always has room. */
  boolean offer(Batch batch) {
    int length = batch.bytes().length;
    if (space.memory().take(length, memoryHeld)) {
      memoryHeld += length;
      return entries.add(new InMemory(batch, length));
    }
    if (entries.isEmpty()) {
      return entries.add(new InMemory(batch, 0));
    }
    if (!space.disk().take(length, fileLength)) {
      return false;
    }
    try {
      write(batch);
    } catch (IOException e) {
      // A full disk only means that the worker waits for the reader.
      space.disk().release(length);
      return false;
    }
    entries.add(new OnDisk(fileLength, length));
    fileLength += length;
    return true;
  }

  Batch take() {
    return switch (entries.remove()) {
      case InMemory(Batch batch, long charged) -> {
        memoryHeld -= charged;
        space.memory().release(charged);
        yield batch;
      }
      case OnDisk(long position, int length) -> read(position, length);
    };
  }

  void clear() {
    entries.clear();
    space.memory().release(memoryHeld);
    memoryHeld = 0;
    dropFile();
  }

  private void write(Batch batch) throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              space.folder().resolve("result-" + UUID.randomUUID()),
              CREATE_NEW,
              READ,
              WRITE,
              DELETE_ON_CLOSE);
    }
    ByteBuffer bytes = ByteBuffer.wrap(batch.bytes());
    while (bytes.hasRemaining()) {
      file.write(bytes, fileLength + bytes.position());
    }
  }

  private Batch read(long position, int length) {
    byte[] bytes = new byte[length];
    try {
      for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
        if (Objects.requireNonNull(file).read(rest, position + rest.position()) < 0) {
          throw new EOFException("A spooled result was cut short");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (position + length == fileLength) {
      dropFile();
    }
    return new Batch(bytes);
  }

  private void dropFile() {
    space.disk().release(fileLength);
    fileLength = 0;
    try (FileChannel _ = file) {
      file = null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
