package dev.skep.server.session;

import dev.skep.rows.Batch;

/** The rows of a batch from {@code start} up to, but not including, {@code end}. */
public record Slice(Batch batch, int start, int end) {
  public int rowCount() {
    return end - start;
  }

  /** Its share of the batch's bytes. */
  public long size() {
    return (long) batch.bytes().length * rowCount() / batch.rowCount();
  }
}
