package dev.skep.server.hive2;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.Blocker;
import org.eclipse.jetty.util.BufferUtil;

/** Blocking reads and writes, for a virtual thread, on one of Jetty's non-blocking end points. */
final class EndPointStream extends InputStream {
  private static final int BUFFER_SIZE = 4096;

  private final EndPoint endPoint;
  private ByteBuffer buffer = BufferUtil.allocate(BUFFER_SIZE);
  private volatile boolean isWaiting;

  EndPointStream(EndPoint endPoint) {
    this.endPoint = endPoint;
  }

  /** Starts with the bytes that were read to tell the protocol. */
  void startWith(ByteBuffer bytes) {
    buffer = BufferUtil.ensureCapacity(buffer, bytes.remaining());
    BufferUtil.append(buffer, bytes);
  }

  /** Waits for the next byte and leaves it unread; -1 at the end. */
  int peek() throws IOException {
    while (!buffer.hasRemaining()) {
      int count = fill();
      if (count < 0) {
        return -1;
      }
      if (count == 0) {
        try (Blocker.Callback readable = Blocker.callback()) {
          endPoint.fillInterested(readable);
          block(readable);
        }
      }
    }
    return buffer.get(buffer.position()) & 0xff;
  }

  /** Whether the client has hung up. Does not wait. */
  boolean hasEnded() {
    try {
      return !buffer.hasRemaining() && fill() < 0;
    } catch (IOException e) {
      return true;
    }
  }

  @Override
  public int read() throws IOException {
    return peek() < 0 ? -1 : buffer.get() & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length > 0 && peek() < 0) {
      return -1;
    }
    int count = Math.min(length, buffer.remaining());
    buffer.get(target, offset, count);
    return count;
  }

  void write(ByteBuffer... parts) throws IOException {
    try (Blocker.Callback written = Blocker.callback()) {
      endPoint.write(written, parts);
      block(written);
    }
  }

  /** Whether it waits for the client to send or to take bytes. */
  boolean isWaiting() {
    return isWaiting;
  }

  private void block(Blocker.Callback callback) throws IOException {
    isWaiting = true;
    try {
      callback.block();
    } finally {
      isWaiting = false;
    }
  }

  private int fill() throws IOException {
    BufferUtil.clear(buffer);
    return endPoint.fill(buffer);
  }
}
