package dev.skep.server.console;

import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Authenticator;
import dev.skep.server.auth.HttpLogin;
import dev.skep.server.auth.OpenId;
import dev.skep.server.auth.Security;
import dev.skep.server.config.Installation;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import dev.skep.server.http.Requests;
import dev.skep.server.resource.Uploads;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.session.User;
import dev.skep.server.syntax.Parameter;
import dev.skep.server.syntax.Script;
import dev.skep.server.timer.Timers;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.QuietException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;

/**
 * What the console's pages may ask: to sign in, to send a file, and to run statements as any client
 * does. There is no call for any one feature.
 */
final class ConsoleCalls {
  /**
   * Holds the token. There is no cookie, and a page of another site cannot send this header without
   * a consent that is never given.
   */
  private static final String HEADER = "X-Skep-Console";

  private static final int MOST_SIGN_IN_BYTES = 16 << 10;

  private final ObjectMapper json = new ObjectMapper();
  private final Security security;
  private final Visits visits;
  private final Uploads uploads;
  private final int mostBytes;

  ConsoleCalls(
      Settings settings, Sessions sessions, Security security, Uploads uploads, Timers timers) {
    this.security = security;
    this.visits = new Visits(sessions, security, timers);
    this.uploads = uploads;
    this.mostBytes = ServerSettings.requestBytes(settings);
  }

  void answer(String call, Request request, Response response, Callback callback)
      throws IOException {

    response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store");
    Object answer;
    try {
      String token = request.getHeaders().get(HEADER);
      if (token == null || !HttpMethod.POST.is(request.getMethod())) {
        throw new SkepException(
            ErrorCode.NOT_ALLOWED, "only the console's own pages may call this");
      }
      Requests.checkHost(request, security.authenticator());
      if (call.equals("csv")) {
        download(visits.find(token), request, response);
        callback.succeeded();
        return;
      }
      answer = answer(call, token, request, response);
    } catch (IOException | RuntimeException thrown) {
      if (response.isCommitted()) {
        // Breaking off keeps part of a download from passing for the whole.
        callback.failed(new QuietException.Exception(thrown));
        return;
      }
      SkepException failure = Requests.explain(thrown);
      response.setStatus(
          switch (failure.code()) {
            case LOGIN_FAILED, SESSION_LOST -> HttpStatus.UNAUTHORIZED_401;
            case NOT_ALLOWED -> HttpStatus.FORBIDDEN_403;
            default -> HttpStatus.BAD_REQUEST_400;
          });
      answer = Map.of("error", failure.detail());
    }
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
    response.write(true, ByteBuffer.wrap(json.writeValueAsBytes(answer)), callback);
  }

  private User signIn(JsonNode body, Request request, Response response) throws IOException {
    InetAddress peer = HttpLogin.peer(request);
    if (body.has("code")) {
      return provider()
          .finish(
              json.readerFor(OpenId.Attempt.class)
                  .with(FAIL_ON_NULL_CREATOR_PROPERTIES)
                  .readValue(body.path("attempt")),
              body.path("code").asText(),
              peer);
    }
    return body.has("kerberos")
        ? security.http().negotiate(request, response)
        : security
            .authenticator()
            .authenticate(body.path("user").asText(), body.path("password").asText(), peer);
  }

  private OpenId provider() {
    return security
        .openId()
        .filter(OpenId::servesConsole)
        .orElseThrow(() -> new SkepException(ErrorCode.LOGIN_FAILED, "oidc.client-id is not set"));
  }

  private Object answer(String call, String token, Request request, Response response)
      throws IOException {
    if (call.equals("about")) {
      return Map.of(
          "passwords", !security.authenticator().equals(Authenticator.TRUSTING),
          "kerberos", security.kerberos().isPresent(),
          "provider", security.openId().filter(OpenId::servesConsole).isPresent());
    }
    if (call.equals("provider")) {
      return provider()
          .begin(json.treeToValue(read(request, MOST_SIGN_IN_BYTES).path("page"), URI.class));
    }
    if (call.equals("sign-in")) {
      User user = signIn(read(request, MOST_SIGN_IN_BYTES), request, response);
      return Map.of("token", visits.signIn(user, HttpLogin.peer(request)));
    }
    Visit visit = visits.find(token);
    Session session = visit.session();
    if (call.equals("upload")) {
      Fields query = Request.extractQueryParameters(request);
      uploads.receive(
          visit.session(Objects.requireNonNullElse(query.getValue("side"), "")),
          Objects.requireNonNullElse(query.getValue("path"), ""),
          Content.Source.asInputStream(request));
      return Map.of();
    }
    JsonNode body = read(request, mostBytes);
    String id = body.path("id").asText();
    switch (call) {
      case "session" -> {
        return Map.of(
            "id",
            session.id(),
            "user",
            session.user().name(),
            "role",
            session.user().role(),
            "database",
            session.database(),
            "version",
            Installation.VERSION);
      }
      case "split" -> {
        return Script.of("", body.path("sql").asText()).entries();
      }
      case "execute" -> {
        return poll(
            visit.start(
                body.path("ticket").asText(),
                body.path("side").asText(),
                body.path("sql").asText(),
                parameters(body),
                body.path("rows").asInt()),
            body);
      }
      case "poll" -> {
        return poll(visit.cursor(id), body);
      }
      case "cancel" -> visit.cursor(id).cancel();
      case "close" -> visit.close(id);
      case "close-all" -> visit.closeStatements();
      case "sign-out" -> session.close();
      default -> throw new SkepException(ErrorCode.INVALID_OPERATION, "There is no call " + call);
    }
    return Map.of();
  }

  private static List<Parameter> parameters(JsonNode body) {
    return body.path("parameters")
        .valueStream()
        .map(value -> new Parameter(value.isNull() ? null : value.asText()))
        .toList();
  }

  private static Cursor.Answer poll(Cursor cursor, JsonNode body) {
    return cursor.poll(body.path("have").asInt(), body.path("drain").asBoolean());
  }

  private void download(Visit visit, Request request, Response response) throws IOException {
    Cursor cursor = visit.cursor(read(request, mostBytes).path("id").asText());
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/csv;charset=utf-8");
    OutputStream out = Content.Sink.asOutputStream(response);
    cursor.download(out);
    out.close();
  }

  private JsonNode read(Request request, int limit) throws IOException {
    byte[] bytes = Content.Source.asInputStream(request).readNBytes(limit + 1);
    if (bytes.length > limit) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED, "This request may have " + limit + " bytes");
    }
    return json.readTree(bytes);
  }
}
