package dev.skep.server.hive2;

import dev.skep.model.SkepException;
import dev.skep.server.auth.Security;
import dev.skep.server.http.Presence;
import dev.skep.server.http.Replies;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP transport: each POST carries one call, and credentials or a cookie. */
final class ThriftHttpHandler extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(ThriftHttpHandler.class);
  private static final Set<String> PATHS = Set.of("/cliservice", "/cliservice/");

  private final Methods methods;
  private final Security security;

  ThriftHttpHandler(Methods methods, Security security) {
    this.methods = methods;
    this.security = security;
  }

  static void refuse(
      Request request, Response response, Callback callback, int status, String reason) {
    LOG.warn("Refused {}: {}", request.getConnectionMetaData().getRemoteSocketAddress(), reason);
    Replies.text(response, status, reason, callback);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    if (!PATHS.contains(Request.getPathInContext(request))) {
      return false;
    }
    // Browsers name the page behind every POST, and no page may use this server through them.
    if (!request.getMethod().equals("POST") || request.getHeaders().contains(HttpHeader.ORIGIN)) {
      refuse(
          request, response, callback, HttpStatus.FORBIDDEN_403, "Only Thrift clients call here");
      return true;
    }

    var peer = request.getConnectionMetaData().getRemoteSocketAddress();
    try (InputStream body = Content.Source.asInputStream(request)) {
      var caller = new Caller(security, peer, () -> hasLeft(request, body));
      caller.logIn(security.http().identify(request, response));
      ByteBuffer[] reply = methods.answer(caller, body);
      if (body.read() >= 0) {
        throw new ProtocolException("The request holds more than one call");
      }
      caller.opened().forEach(session -> security.http().remember(request, response, session));
      caller.lastSession().ifPresent(session -> Presence.watch(request, session));
      response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/x-thrift");
      response.getHeaders().put(HttpHeader.CONTENT_LENGTH, BufferUtil.remaining(reply));
      Content.copy(Content.Source.from(reply), response, callback);
    } catch (SkepException e) {

      refuse(request, response, callback, HttpStatus.UNAUTHORIZED_401, e.getMessage());
    } catch (ProtocolException e) {
      refuse(
          request, response, callback, HttpStatus.BAD_REQUEST_400, String.valueOf(e.getMessage()));
    }
    return true;
  }

  /** The body's end is read first, or a last chunk that came late would pass for a hang-up. */
  private static boolean hasLeft(Request request, InputStream body) {
    try {
      return body.read() >= 0 || Presence.hasHungUp(request);
    } catch (IOException e) {
      return true;
    }
  }
}
