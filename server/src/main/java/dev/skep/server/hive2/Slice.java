package dev.skep.server.hive2;

import dev.skep.rows.Batch;

/** The rows of a batch from {@code start} up to, but not including, {@code end}. */
record Slice(Batch batch, int start, int end) {
  int rowCount() {
    return end - start;
  }
}
