package dev.skep.server.hive2;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ObjectArrays;
import dev.skep.model.SkepException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.util.BufferUtil;

/**
 * Thrift's SASL transport with the PLAIN mechanism: a login, and then frames that have a length.
 */
final class Sasl extends InputStream {
  /** The first byte that a SASL client sends. */
  static final int START = 1;

  private static final int OK = 2;
  private static final int BAD = 3;
  private static final int COMPLETE = 5;
  private static final int MAX_LOGIN_BYTES = 8192;

  private final EndPointStream stream;
  private final DataInputStream in;
  private int leftInFrame;

  Sasl(EndPointStream stream) {
    this.stream = stream;
    this.in = new DataInputStream(stream);
  }

  /** Logs the caller in, or tells the client why not and answers false. */
  boolean logIn(Caller caller) throws IOException {
    String mechanism = readStep();
    if (!mechanism.equals("PLAIN")) {
      String name = mechanism.matches("[A-Z0-9_-]{1,20}") ? mechanism : "(unreadable)";
      throw refuse(
          "Unsupported mechanism type " + name + ": Skep takes a user and password (SASL PLAIN)");
    }
    String[] fields = readStep().split("\0", -1);
    if (fields.length != 3) {
      throw refuse("The SASL PLAIN message is malformed");
    }
    try {
      // The first field is the name to act as, which gives no rights here.
      caller.logIn(fields[1], fields[2]);
    } catch (SkepException e) {
      writeStep(BAD, "Error validating the login: " + e.getMessage());
      return false;
    }
    writeStep(COMPLETE, "");
    return true;
  }

  void writeFrame(ByteBuffer[] parts) throws IOException {
    int length = Math.toIntExact(BufferUtil.remaining(parts));
    stream.write(ObjectArrays.concat(ByteBuffer.allocate(Integer.BYTES).putInt(0, length), parts));
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (leftInFrame == 0) {
      leftInFrame = in.readInt();
      if (leftInFrame <= 0) {
        throw new ProtocolException("A SASL frame has the length " + leftInFrame);
      }
    }
    int count = in.read(target, offset, Math.min(length, leftInFrame));
    leftInFrame -= Math.max(count, 0);
    return count;
  }

  private String readStep() throws IOException {
    int status = in.readUnsignedByte();
    int length = in.readInt();
    if ((status != START && status != OK && status != COMPLETE)
        || length < 0
        || length > MAX_LOGIN_BYTES) {
      throw refuse("The SASL login is malformed, or longer than " + MAX_LOGIN_BYTES + " bytes");
    }
    return new String(in.readNBytes(length), UTF_8);
  }

  private void writeStep(int status, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    ByteBuffer step = ByteBuffer.allocate(1 + Integer.BYTES + bytes.length);
    stream.write(step.put((byte) status).putInt(bytes.length).put(bytes).flip());
  }

  /** Tells the client the reason, and gives the exception to throw. */
  ProtocolException refuse(String reason) throws IOException {
    writeStep(BAD, reason);
    return new ProtocolException(reason);
  }
}
