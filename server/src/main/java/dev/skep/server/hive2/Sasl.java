package dev.skep.server.hive2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.security.sasl.Sasl.QOP;

import com.google.common.collect.ObjectArrays;
import dev.skep.model.SkepException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import javax.security.sasl.SaslException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TSaslServerTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.sasl.NegotiationStatus;
import org.eclipse.jetty.util.BufferUtil;

/** Thrift's SASL transport, with Skep's mechanisms: a login, and then frames that have a length. */
final class Sasl extends TSaslServerTransport {
  /** The first byte that a SASL client sends. */
  static final int START = 1;

  /** Enough for the largest ticket of Active Directory. */
  private static final int MAX_LOGIN_BYTES = 65536;

  private final EndPointStream stream;
  private final Caller caller;

  Sasl(EndPointStream stream, Caller caller) throws TTransportException {
    super(
        new TIOStreamTransport(
            TConfiguration.custom().setMaxFrameSize(MAX_LOGIN_BYTES).build(),
            stream,
            new ByteArrayOutputStream() {
              @Override
              public void flush() throws IOException {
                stream.write(ByteBuffer.wrap(toByteArray()));
                reset();
              }
            }));
    this.stream = stream;
    this.caller = caller;
  }

  /** Logs the caller in, or tells the client why not and throws. Gives the stream of its calls. */
  InputStream logIn(int maxMessageSize) throws TTransportException {
    try {
      open();
    } catch (SkepException e) {
      throw refuse("Error validating the login: " + e.getMessage());
    }
    setMaxFrameSize(maxMessageSize);
    return new Calls();
  }

  /** Tells the client the reason, and throws it. */
  TTransportException refuse(String reason) throws TTransportException {
    return sendAndThrowMessage(NegotiationStatus.BAD, reason);
  }

  void writeFrame(ByteBuffer[] parts) throws IOException, TTransportException {
    if (getSaslServer().getNegotiatedProperty(QOP) instanceof String level
        && !level.equals("auth")) {
      for (ByteBuffer part : parts) {
        write(part.array(), part.arrayOffset() + part.position(), part.remaining());
      }
      flush();
      return;
    }
    // Thrift's own way would copy a large reply several times, which only protection needs.
    int length = Math.toIntExact(BufferUtil.remaining(parts));
    stream.write(ObjectArrays.concat(ByteBuffer.allocate(Integer.BYTES).putInt(0, length), parts));
  }

  /** Thrift's own would look for PLAIN among the whole JVM's providers, and the JDK has none. */
  @Override
  protected void handleSaslStartMessage() throws TTransportException, SaslException {
    String mechanism = new String(receiveSaslMessage().payload, UTF_8);
    if (mechanism.equals("PLAIN")) {
      setSaslServer(new PlainLogin(caller));
    } else if (mechanism.equals("GSSAPI") && caller.kerberos().isPresent()) {
      setSaslServer(caller.kerberos().get().saslServer(caller.peer(), caller::logIn));
    } else {
      String name = mechanism.matches("[A-Z0-9_-]{1,20}") ? mechanism : "(unreadable)";
      throw refuse(
          "Unsupported mechanism type "
              + name
              + ": Skep takes PLAIN, and GSSAPI if kerberos.principal is set");
    }
  }

  private final class Calls extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) <= 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      try {
        return Sasl.this.read(target, offset, length);
      } catch (TTransportException e) {
        throw new ProtocolException(e.getMessage());
      }
    }
  }
}
