package dev.skep.server.http;

import com.google.common.net.InetAddresses;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Authenticator;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.server.Request;

/** For the paths that a browser may read. */
public final class Browsers {
  private Browsers() {}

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

  public static InetAddress peer(Request request) {
    return ((InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress())
        .getAddress();
  }
}
