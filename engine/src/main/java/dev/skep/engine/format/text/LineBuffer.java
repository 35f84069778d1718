package dev.skep.engine.format.text;

import dev.skep.engine.value.ByteSearch;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts a stream into lines, which end with LF, CR or both, without copying them. */
public final class LineBuffer implements Closeable {
  static final int MAX_LINE_BYTES = 256 << 20;
  private static final int USUAL_BYTES = 128 << 10;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream in;
  private byte[] bytes;

  /** The offset in the file of the first of {@link #bytes}. */
  private long base;

  private int start;
  private int end;
  private int next;
  private int limit;

  /** The offset of a byte ahead that is known not to be a line break. */
  private long contentAhead = -1;

  public LineBuffer(InputStream in, long offset, long expectedBytes) {
    this.in = in;
    this.base = offset;
    this.bytes = new byte[Math.clamp(expectedBytes + Long.BYTES, 1024, USUAL_BYTES)];
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** Where in the file the next line begins. */
  long nextOffset() {
    return base + next;
  }

  void skipByteOrderMark() throws IOException {
    int length = BYTE_ORDER_MARK.length;
    if (has(length - 1) && Arrays.equals(bytes, 0, length, BYTE_ORDER_MARK, 0, length)) {
      next = length;
    }
  }

  public boolean next() throws IOException {
    int length = 0;
    do {
      length =
          ByteSearch.indexOfEither(bytes, next + length, limit, (byte) '\n', (byte) '\r') - next;
    } while (next + length == limit && fill());
    int breakLength = 1;
    if (next + length == limit) {
      if (length == 0) {
        return false;
      }
      breakLength = 0;
    } else if (bytes[next + length] == '\r'
        && has(length + 1)
        && bytes[next + length + 1] == '\n') {
      breakLength = 2;
    }
    start = next;
    end = start + length;
    next = end + breakLength;
    return true;
  }

  /** Whether nothing but line breaks remains. The current line must be empty. */
  boolean isRestEmpty() throws IOException {
    if (nextOffset() <= contentAhead) {
      return false;
    }
    for (int ahead = 0; has(ahead); ahead++) {
      if (bytes[next + ahead] != '\n' && bytes[next + ahead] != '\r') {
        contentAhead = nextOffset() + ahead;
        start = next;
        end = next;
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean has(int ahead) throws IOException {
    while (next + ahead >= limit) {
      if (!fill()) {
        return false;
      }
    }
    return true;
  }

  private boolean fill() throws IOException {
    if (next > 0) {
      System.arraycopy(bytes, next, bytes, 0, limit - next);
      base += next;
      limit -= next;
      next = 0;
    } else if (limit == bytes.length) {
      if (limit >= MAX_LINE_BYTES) {
        throw new IOException(
            "a line is longer than the limit of " + (MAX_LINE_BYTES >> 20) + " MiB");
      }
      bytes = Arrays.copyOf(bytes, Math.min(MAX_LINE_BYTES, limit * 2));
    }
    int count = in.read(bytes, limit, bytes.length - limit);
    limit += Math.max(count, 0);
    return count >= 0;
  }
}
