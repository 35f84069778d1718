package dev.skep.server.avatica;

import com.google.common.io.ByteStreams;
import dev.skep.jdbc.wire.Call;
import dev.skep.jdbc.wire.DriverReply;
import dev.skep.jdbc.wire.DriverRequest;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Security;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import dev.skep.server.http.Replies;
import dev.skep.server.http.Requests;
import dev.skep.server.metadata.Metadata;
import dev.skep.server.resource.ResourceSettings;
import dev.skep.server.resource.Uploads;
import dev.skep.server.session.Sessions;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** JDBC over HTTP: plain Avatica clients post to the root, and Skep's driver to its own path. */
public final class JdbcHandler extends Handler.Abstract {

  private final Clients clients;
  private final Security security;
  private final Listings listings;
  private final DriverCalls driverCalls;
  private final int maxBytes;

  public JdbcHandler(
      Settings settings, Sessions sessions, Security security, Metadata metadata, Uploads uploads) {
    this.clients = new Clients(sessions, security.audit());
    this.security = security;
    this.listings = new Listings(metadata);
    this.driverCalls = new DriverCalls(listings, uploads, settings.get(ResourceSettings.MAX_SIZE));
    this.maxBytes = ServerSettings.requestBytes(settings);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    String path = Request.getPathInContext(request);
    boolean driver = path.equals(DriverRequest.PATH);
    if (!HttpMethod.POST.is(request.getMethod()) || !(driver || path.equals("/"))) {
      return false;
    }

    // Any web page can make a browser post to this port, and no JDBC client names an origin.
    if (request.getHeaders().contains(HttpHeader.ORIGIN)) {
      Replies.text(response, HttpStatus.FORBIDDEN_403, "Browsers may not run SQL", callback);
    } else if (driver) {
      serveDriver(request, response, callback);
    } else {
      serveAvatica(request, response, callback);
    }
    return true;
  }

  private void serveDriver(Request request, Response response, Callback callback)
      throws IOException {
    DriverReply reply = new DriverReply();
    reply.maxRequestBytes = maxBytes;
    InputStream body = new BufferedInputStream(Content.Source.asInputStream(request), 1024);
    try {
      Caller caller = identify(request, response);
      DriverRequest call = readCall(request, body);
      driverCalls.answer(caller, call, body, reply);
      if (call.call == Call.OPEN) {
        security.http().remember(request, response, caller.client(call.connectionId).session());
      }
      caller.finish();
    } catch (IOException | RuntimeException e) {
      SkepException failure = Requests.explain(e);
      reply.sqlState = failure.code().sqlState();
      reply.errorCode = failure.code().vendorCode();
      reply.errorMessage = failure.getMessage();
      reply.batches = List.of();

      discard(body);
    }
    byte[] head = reply.head();
    int length = head.length + reply.batches.stream().mapToInt(batch -> batch.length).sum();
    ByteBuffer message = ByteBuffer.allocate(length).put(head);
    reply.batches.forEach(message::put);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, DriverReply.CONTENT_TYPE);
    response.getHeaders().put(HttpHeader.CONTENT_LENGTH, length);
    response.write(true, message.flip(), callback);
  }

  private DriverRequest readCall(Request request, InputStream body) throws IOException {
    try {
      return DriverRequest.read(ByteStreams.limit(body, maxBytes));
    } catch (EOFException e) {
      if (request.getLength() > maxBytes) {
        throw tooLarge();
      }
      throw e;
    }
  }

  private void serveAvatica(Request request, Response response, Callback callback)
      throws IOException {
    InputStream in = Content.Source.asInputStream(request);
    Caller caller;
    byte[] body;
    try {
      caller = identify(request, response);
      body = request.getLength() > maxBytes ? null : in.readNBytes(maxBytes + 1);
      if (body == null || body.length > maxBytes) {
        throw tooLarge();
      }
    } catch (SkepException e) {
      discard(in);
      int status =
          e.code() == ErrorCode.LIMIT_EXCEEDED
              ? HttpStatus.PAYLOAD_TOO_LARGE_413
              : HttpStatus.UNAUTHORIZED_401;
      Replies.text(response, status, e.detail(), callback);
      return;
    }
    new AvaticaExchange(response, body).answer(caller, listings, callback);
  }

  private Caller identify(Request request, Response response) {
    return new Caller(
        request, security.http().identify(request, response), clients, security.authenticator());
  }

  /** A client reads the answer only once it has sent all, so a refusal must let it finish. */
  private void discard(InputStream body) throws IOException {
    ByteStreams.exhaust(ByteStreams.limit(body, maxBytes));
  }

  private SkepException tooLarge() {
    return new SkepException(
        ErrorCode.LIMIT_EXCEEDED,
        "A request may have %d bytes, four times %s"
            .formatted(maxBytes, ServerSettings.STATEMENT_LENGTH.name()));
  }
}
