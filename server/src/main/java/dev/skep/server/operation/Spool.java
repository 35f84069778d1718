package dev.skep.server.operation;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skep.rows.Batch;
import dev.skep.server.session.Slice;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A result's batches, in memory and then on disk. Protocols keep none between their calls, so the
 * budgets here bound what all results take. Its operation guards it.
 */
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

  /**
   * Where results may wait.
   *
   * @param patience how long a reader may be silent while its statement waits for room
   */
  record Space(Path folder, Budget memory, Budget disk, Duration patience) {}

  /** A first batch up to this size takes no more than its statement does, and is not charged. */
  private static final int TRIFLE = 4096;

  private sealed interface Entry {}

  private record InMemory(Batch batch, long charged) implements Entry {}

  private record OnDisk(long position, int length) implements Entry {}

  private final Space space;
  private final Deque<Entry> unread = new ArrayDeque<>();
  private final Deque<Entry> kept = new ArrayDeque<>();

  /** The newest batch, while there is no room for it. */
  private @Nullable Batch homeless;

  /** The first unread batch, so that small fetches need not read it from disk again and again. */
  private SoftReference<@Nullable Batch> head = new SoftReference<>(null);

  private int headRow;
  private long rowsAdded;
  private long bytesAdded;
  private long bytesRead;
  private long keepLimit;
  private long memoryHeld;
  private @Nullable FileChannel file;
  private long fileLength;

  Spool(Space space) {
    this.space = space;
  }

  Duration patience() {
    return space.patience();
  }

  boolean isEmpty() {
    return unread.isEmpty() && homeless == null;
  }

  /** Whether that many rows or bytes have come, or no more can until some are read. */
  boolean isFilled(long rows, long bytes) {
    return rowsAdded >= rows || bytesAdded >= bytes || homeless != null;
  }

  /** The batch can be read at once, but no other may follow until {@link #settle} says so. */
  void add(Batch batch) {
    homeless = batch;
    rowsAdded += batch.rowCount();
    bytesAdded += batch.bytes().length;
  }

  /** False while the newest batch has neither found room nor been read. */
  boolean settle() {
    if (homeless != null && store(homeless)) {
      homeless = null;
    }
    return homeless == null;
  }

  /** The next rows, from one batch. It must not be empty. */
  Slice take(long maxRows) {
    Batch batch = Objects.requireNonNullElseGet(head.get(), this::loadHead);
    var slice =
        new Slice(batch, headRow, headRow + (int) Math.min(maxRows, batch.rowCount() - headRow));
    if (slice.end() < batch.rowCount()) {
      head = new SoftReference<>(batch);
      headRow = slice.end();
      return slice;
    }
    head.clear();
    headRow = 0;
    bytesRead += batch.bytes().length;
    if (unread.isEmpty()) {
      homeless = null;
      keepLimit = 0;
    } else {
      kept.add(unread.remove());
    }
    while (bytesRead > keepLimit && !kept.isEmpty()) {
      release(kept.remove());
    }
    return slice;
  }

  void keep(long bytes) {
    keepLimit = bytes;
  }

  boolean rewind() {
    if (bytesRead > keepLimit) {
      return false;
    }
    while (!kept.isEmpty()) {
      unread.addFirst(kept.removeLast());
    }
    head.clear();
    headRow = 0;
    bytesRead = 0;
    return true;
  }

  void clear() {
    unread.clear();
    kept.clear();
    head.clear();
    homeless = null;
    space.memory().release(memoryHeld);
    memoryHeld = 0;
    dropFile();
  }

  private boolean store(Batch batch) {
    int length = batch.bytes().length;
    if (bytesAdded == length && length <= TRIFLE) {
      return unread.add(new InMemory(batch, 0));
    }
    if (space.memory().take(length, memoryHeld)) {
      memoryHeld += length;
      return unread.add(new InMemory(batch, length));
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
    fileLength += length;
    return unread.add(new OnDisk(fileLength - length, length));
  }

  private Batch loadHead() {
    return switch (unread.peek()) {
      case null -> Objects.requireNonNull(homeless);
      case InMemory(Batch batch, _) -> batch;
      case OnDisk(long position, int length) -> read(position, length);
    };
  }

  /** Entries are released in order, so the file goes with its last one. */
  private void release(Entry entry) {
    if (entry instanceof InMemory(_, long charged)) {
      memoryHeld -= charged;
      space.memory().release(charged);
    } else if (entry instanceof OnDisk(long position, int length)
        && position + length == fileLength) {
      dropFile();
    }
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
