package dev.skep.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Base64;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;

/** The name and password of HTTP's Basic scheme. Both are empty if a request has none. */
public record Credentials(String name, String password) {
  private static final String BASIC = "Basic ";

  /** Throws {@code LOGIN_FAILED} if the request uses another scheme. */
  public static Credentials of(Request request) {
    String header = request.getHeaders().get(HttpHeader.AUTHORIZATION);
    if (header == null) {
      return new Credentials("", "");
    }
    if (!header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      throw new SkepException(
          ErrorCode.LOGIN_FAILED,
          "Unsupported mechanism: Skep takes a user and password (HTTP Basic), not Kerberos or a token");
    }
    try {
      byte[] decoded = Base64.getMimeDecoder().decode(header.substring(BASIC.length()));
      String[] parts = new String(decoded, UTF_8).split(":", 2);
      return new Credentials(parts[0], parts.length > 1 ? parts[1] : "");
    } catch (IllegalArgumentException _) {
      throw new SkepException(ErrorCode.LOGIN_FAILED, "The Authorization header is malformed");
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
