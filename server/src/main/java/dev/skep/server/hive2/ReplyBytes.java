package dev.skep.server.hive2;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Collects a reply for one gathering write. A large array is kept, not copied. */
final class ReplyBytes extends OutputStream {
  private static final int LARGE = 4096;

  private final List<ByteBuffer> parts = new ArrayList<>();
  private final ByteArrayOutputStream small = new ByteArrayOutputStream(256);

  @Override
  public void write(int value) {
    small.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (length < LARGE) {
      small.write(bytes, offset, length);
    } else {
      endSmall();
      parts.add(ByteBuffer.wrap(bytes, offset, length));
    }
  }

  ByteBuffer[] finish() {
    endSmall();
    return parts.toArray(ByteBuffer[]::new);
  }

  private void endSmall() {
    if (small.size() > 0) {
      parts.add(ByteBuffer.wrap(small.toByteArray()));
      small.reset();
    }
  }
}
