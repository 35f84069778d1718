package dev.skep.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The functions that a worker's threads are running, in a mapped file that outlives the process. A
 * thread holds a slot while it is in user code: a length byte, then the name. Where that lists
 * several functions, the slot's last byte tells which of them runs.
 */
public final class CallMarks {
  private static final int SLOTS = 256;
  private static final int SLOT_SIZE = 256;
  private static final int PART = SLOT_SIZE - 1;

  private static final class Mark {
    int slot = -1;
    @Nullable String function;
  }

  private final ByteBuffer file;
  private final AtomicIntegerArray taken = new AtomicIntegerArray(SLOTS);

  @SuppressWarnings("ThreadLocalUsage") // A process has one instance.
  private final ThreadLocal<Mark> marks = ThreadLocal.withInitial(Mark::new);

  public CallMarks(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, READ, WRITE)) {
      file = channel.map(FileChannel.MapMode.READ_WRITE, 0, SLOTS * SLOT_SIZE);
    }
  }

  /** Notes this thread's function, or with null that it has none, and returns the one before. */
  public @Nullable String mark(@Nullable String function) {
    Mark mark = marks.get();
    String before = mark.function;
    mark.function = function;
    if (function != null && mark.slot < 0) {
      mark.slot = takeSlot();
    }
    if (mark.slot < 0) {
      return before;
    }
    int start = mark.slot * SLOT_SIZE;
    if (function == null) {
      file.put(start, (byte) 0);
      taken.set(mark.slot, 0);
      mark.slot = -1;
    } else if (!function.equals(before)) {
      byte[] name = function.getBytes(UTF_8);
      int length = Math.min(name.length, PART - 1);
      file.put(start + 1, name, 0, length).put(start, (byte) length);
    }
    return before;
  }

  /**
   * Notes which of the functions in this thread's mark runs, counted from 1, and returns the one
   * before. It is cheap enough for each row.
   */
  public IntUnaryOperator partMarker() {
    int slot = marks.get().slot;
    int at = slot * SLOT_SIZE + PART;
    return slot < 0
        ? _ -> 0
        : part -> {
          int before = Byte.toUnsignedInt(file.get(at));
          file.put(at, (byte) part);
          return before;
        };
  }

  /** The distinct functions noted in a worker's file. */
  public static List<String> read(FileChannel channel) throws IOException {
    byte[] bytes = new byte[SLOTS * SLOT_SIZE];
    channel.read(ByteBuffer.wrap(bytes), 0);
    Set<String> names = new TreeSet<>();
    for (int start = 0; start < bytes.length; start += SLOT_SIZE) {
      if (bytes[start] != 0) {
        String mark = new String(bytes, start + 1, Byte.toUnsignedInt(bytes[start]), UTF_8);
        String[] parts = mark.split(", ", -1);
        int part = Byte.toUnsignedInt(bytes[start + PART]);
        names.add(part > 0 && part <= parts.length ? parts[part - 1] : mark);
      }
    }
    return List.copyOf(names);
  }

  private int takeSlot() {
    for (int slot = 0; slot < SLOTS; slot++) {
      if (taken.compareAndSet(slot, 0, 1)) {
        return slot;
      }
    }
    return -1;
  }
}
