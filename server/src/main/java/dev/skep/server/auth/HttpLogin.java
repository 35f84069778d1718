package dev.skep.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.jdbc.wire.DriverReply;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Session;
import dev.skep.server.session.User;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;

/** Tells who sent an HTTP request: by a password, a Kerberos ticket, a token or a cookie. */
public final class HttpLogin {

  private static final String PROVED = HttpLogin.class.getName();

  private final Authenticator authenticator;
  private final Optional<Kerberos> kerberos;
  private final Optional<OpenId> openId;
  private final boolean isEncrypted;
  private final Map<String, User> byCookie = new ConcurrentHashMap<>();

  HttpLogin(
      Authenticator authenticator,
      Optional<Kerberos> kerberos,
      Optional<OpenId> openId,
      boolean isEncrypted) {
    this.authenticator = authenticator;
    this.kerberos = kerberos;
    this.openId = openId;
    this.isEncrypted = isEncrypted;
  }

  public static InetAddress peer(Request request) {
    return ((InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress())
        .getAddress();
  }

  /**
   * The user, or the one for whom {@code ?doAs=} acts. A refusal makes the response a challenge.
   */
  public User identify(Request request, Response response) {
    try {
      Optional<HttpCookie> cookie =
          request.getHeaders().contains(HttpHeader.AUTHORIZATION)
              ? Optional.empty()
              : Request.getCookies(request).stream()
                  .filter(each -> each.getName().equals(DriverReply.COOKIE))
                  .findAny();
      User user = cookie.isPresent() ? remembered(cookie.get()) : prove(request, response);
      String other = Request.extractQueryParameters(request).getValue("doAs");
      return other == null ? user : authenticator.actAs(user, other, peer(request));
    } catch (SkepException e) {
      response.setStatus(HttpStatus.UNAUTHORIZED_401);
      kerberos.ifPresent(_ -> response.getHeaders().add(HttpHeader.WWW_AUTHENTICATE, "Negotiate"));
      response.getHeaders().add(HttpHeader.WWW_AUTHENTICATE, "Basic realm=\"Skep\", charset=UTF-8");
      throw e;
    }
  }

  /** For a browser, which must not be asked for a password in a dialog of its own. */
  public User negotiate(Request request, Response response) {
    if (kerberos.isPresent() && !request.getHeaders().contains(HttpHeader.AUTHORIZATION)) {
      response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Negotiate");
      throw refusal(
          "The browser sent no Kerberos ticket. It must have one, and be set up to trust this host");
    }
    return prove(request, response);
  }

  /**
   * Lets a cookie stand for the request's credentials while the session that it opened lasts. That
   * then outlives a ticket, a token or a password, and never waits behind others' failed logins.
   */
  public void remember(Request request, Response response, Session session) {
    if (request.getAttribute(PROVED) instanceof User user
        && !authenticator.equals(Authenticator.TRUSTING)) {
      String secret = PasswordHash.randomText();
      session.onClose(() -> byCookie.remove(secret));
      byCookie.put(secret, user);
      Response.addCookie(
          response,
          HttpCookie.build(DriverReply.COOKIE, secret).httpOnly(true).secure(isEncrypted).build());
    }
  }

  private User remembered(HttpCookie cookie) {
    User user = byCookie.get(cookie.getValue());
    if (user == null) {
      throw Session.lost();
    }
    return user;
  }

  private User prove(Request request, Response response) {
    String[] header =
        Objects.requireNonNullElse(request.getHeaders().get(HttpHeader.AUTHORIZATION), "Basic")
            .split(" +", 2);
    String given = header.length > 1 ? header[1] : "";
    InetAddress peer = peer(request);
    User user =
        switch (header[0].toLowerCase(Locale.ROOT)) {
          case "basic" -> {
            String[] parts = new String(decode(given), UTF_8).split(":", 2);
            yield authenticator.authenticate(parts[0], parts.length > 1 ? parts[1] : "", peer);
          }
          case "negotiate" -> {
            var accepted =
                kerberos
                    .orElseThrow(() -> unsupported("Kerberos: kerberos.principal is not set"))
                    .accept(decode(given), peer);
            if (accepted.reply().length > 0) {
              response
                  .getHeaders()
                  .put(
                      HttpHeader.WWW_AUTHENTICATE,
                      "Negotiate " + Base64.getEncoder().encodeToString(accepted.reply()));
            }
            yield accepted.user();
          }
          case "bearer" ->
              openId
                  .orElseThrow(() -> unsupported("Bearer: oidc.issuer is not set"))
                  .verify(given, peer);
          default ->
              throw unsupported(
                  "in the Authorization header: Skep knows Basic, Negotiate and Bearer");
        };
    request.setAttribute(PROVED, user);
    return user;
  }

  /** This decoder also skips the colon that Hive's driver puts before a ticket. */
  private static byte[] decode(String base64) {
    try {
      return Base64.getMimeDecoder().decode(base64);
    } catch (IllegalArgumentException _) {
      throw refusal("The Authorization header is malformed");
    }
  }

  private static SkepException unsupported(String mechanism) {
    return refusal("Unsupported mechanism " + mechanism);
  }

  private static SkepException refusal(String reason) {
    return new SkepException(ErrorCode.LOGIN_FAILED, reason);
  }
}
