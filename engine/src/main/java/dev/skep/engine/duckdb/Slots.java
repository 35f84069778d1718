package dev.skep.engine.duckdb;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Objects in one flat array, so that native memory can name them by number. Never uses 0. */
final class Slots {
  private @Nullable Object[] objects = new Object[16];
  private int[] freed = new int[16];
  private int freedCount;
  private int end = 1;

  int add(Object object) {
    int slot = freedCount > 0 ? freed[--freedCount] : end++;
    if (slot == objects.length) {
      objects = Arrays.copyOf(objects, 2 * slot);
    }
    objects[slot] = object;
    return slot;
  }

  Object get(int slot) {
    return Objects.requireNonNull(objects[slot]);
  }

  void set(int slot, Object object) {
    objects[slot] = object;
  }

  void remove(int slot) {
    objects[slot] = null;
    if (freedCount == freed.length) {
      freed = Arrays.copyOf(freed, 2 * freedCount);
    }
    freed[freedCount++] = slot;
  }
}
