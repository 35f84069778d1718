package dev.skep.server.hive2;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import javax.security.sasl.SaslServer;
import org.jspecify.annotations.Nullable;

/** The server's side of SASL PLAIN, which the JDK lacks. */
record PlainLogin(Caller caller) implements SaslServer {
  @Override
  public byte[] evaluateResponse(byte[] response) {
    String[] fields = new String(response, UTF_8).split("\0", -1);
    if (fields.length != 3) {
      throw new SkepException(ErrorCode.LOGIN_FAILED, "The SASL PLAIN message is malformed");
    }
    // The first field is the name to act as, which gives no rights here.
    caller.logIn(fields[1], fields[2]);
    return new byte[0];
  }

  @Override
  public boolean isComplete() {
    return caller.isLoggedIn();
  }

  @Override
  public String getMechanismName() {
    return "PLAIN";
  }

  @Override
  public String getAuthorizationID() {
    return "";
  }

  @Override
  public @Nullable Object getNegotiatedProperty(String name) {
    return null;
  }

  @Override
  public byte[] unwrap(byte[] incoming, int offset, int length) {
    throw new IllegalStateException("PLAIN protects nothing");
  }

  @Override
  public byte[] wrap(byte[] outgoing, int offset, int length) {
    throw new IllegalStateException("PLAIN protects nothing");
  }

  @Override
  public void dispose() {}
}
