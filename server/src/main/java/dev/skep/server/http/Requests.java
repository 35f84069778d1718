package dev.skep.server.http;

import com.google.common.net.InetAddresses;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Authenticator;
import java.io.IOException;
import org.eclipse.jetty.server.Request;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every handler asks of a request. */
public final class Requests {
  private static final Logger LOG = LoggerFactory.getLogger(Requests.class);

  private Requests() {}

  /**
   * Any site can point its own name at this machine, and its pages are then of this server's
   * origin. Without passwords, only the name that was asked for tells them from the console.
   */
  public static void checkHost(Request request, Authenticator authenticator) {
    String host = Request.getServerName(request);
    if (authenticator.equals(Authenticator.TRUSTING)
        && !"localhost".equalsIgnoreCase(host)
        && !(InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress())) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "a server without passwords must be reached as localhost or 127.0.0.1");
    }
  }

  /** A request's failure as its client should see it. */
  public static SkepException explain(Exception failure) {
    if (failure instanceof IOException) {
      return new SkepException(
          ErrorCode.INVALID_OPERATION, "The request is malformed or was cut off");
    }
    if (!(failure instanceof SkepException)) {
      LOG.warn("A request failed", failure);
    }
    return SkepException.from(failure);
  }
}
