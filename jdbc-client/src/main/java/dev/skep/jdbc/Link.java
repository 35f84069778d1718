package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.skep.jdbc.wire.Call;
import dev.skep.jdbc.wire.DriverReply;
import dev.skep.jdbc.wire.DriverRequest;
import java.io.IOException;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** Carries one session's calls to the server. Calls made side by side each get a socket. */
final class Link {
  /** Servers and proxies drop idle sockets, and a request lost on one cannot safely be resent. */
  private static final Duration REUSE_WITHIN = Duration.ofSeconds(4);

  /** The server answers within a second even while a statement runs, so silence means trouble. */
  private static final int DEFAULT_TIMEOUT_MILLIS = 180_000;

  private final ConnectionOptions options;
  private final @Nullable SSLSocketFactory tls;
  private final String path;
  private final String connectionId = UUID.randomUUID().toString();
  private final AtomicInteger lastStatementId = new AtomicInteger();
  private final Deque<HttpSocket> idle = new ConcurrentLinkedDeque<>();
  private volatile String database = "";
  private volatile String cookie = "";
  private volatile int timeoutMillis;
  private volatile int maxRequestBytes;
  private volatile boolean closed;

  Link(ConnectionOptions options) throws SQLException {
    this.options = options;
    this.tls =
        options.usesTls()
            ? TrustStore.sockets(options.get("trustStore"), options.get("trustStorePassword"))
            : null;
    String other = options.get("proxyUser");
    this.path =
        DriverRequest.PATH + (other.isEmpty() ? "" : "?doAs=" + URLEncoder.encode(other, UTF_8));
  }

  /** Opens the session. */
  DriverReply open() throws SQLException {
    int timeout = options.connectMillis();
    ClassicHttpRequest login = signedPost();
    try {
      HttpSocket socket = connect(timeout);
      if (tls == null && !socket.isLoopback()) {
        // The password stays here until the server shows that it means to be spoken to in the
        // clear.
        exchange(socket, post(), request(Call.PING, 0).toBytes(), null, timeout);
        socket = take(timeout);
      }
      DriverRequest open =
          new DriverRequest(Call.OPEN, connectionId, 0, options.sessionValues(), 0, 0);
      DriverReply opened = checked(exchange(socket, login, open.toBytes(), null, timeout));
      maxRequestBytes = opened.maxRequestBytes;
      cookie = opened.cookie;
      return opened;
    } catch (IOException e) {
      disconnect();
      throw Errors.of(
          Errors.BAD_URL, "Cannot connect to Skep at " + options.address() + ": " + why(e), e);
    } catch (SQLException e) {
      disconnect();
      throw e;
    }
  }

  /** A request that starts a statement, under a new id. */
  DriverRequest start(Call call, List<@Nullable Object> values, long maxRows, int timeoutSeconds) {
    return new DriverRequest(
        call, connectionId, lastStatementId.incrementAndGet(), values, maxRows, timeoutSeconds);
  }

  DriverRequest request(Call call, int statementId) {
    return new DriverRequest(call, connectionId, statementId, new ArrayList<>(), 0, 0);
  }

  /** Sends the request, and throws the server's error if there is one. */
  DriverReply call(DriverRequest request) throws SQLException {
    return checked(send(request, null, 0));
  }

  /** Sends the request; the reply may be a failure. A timeout of zero stands for the usual one. */
  DriverReply send(DriverRequest request, @Nullable Upload upload, int timeout)
      throws SQLException {
    if (closed) {
      throw Errors.of(Errors.CONNECTION_CLOSED, "The connection is closed");
    }
    int wait = timeout > 0 ? timeout : timeoutMillis > 0 ? timeoutMillis : DEFAULT_TIMEOUT_MILLIS;
    try {
      byte[] message = request.toBytes();
      if (message.length > maxRequestBytes) {
        throw Errors.of(
            Errors.TOO_LARGE,
            "The statement and its parameters take "
                + message.length
                + " bytes, and the server accepts "
                + maxRequestBytes
                + " (it derives that from statement.max-length)");
      }
      ClassicHttpRequest post = signedPost();
      return exchange(take(wait), post, message, upload, wait);
    } catch (IOException e) {
      throw Errors.of(
          Errors.LINK_FAILED,
          "Lost the connection to Skep at " + options.address() + ": " + why(e),
          e);
    }
  }

  static DriverReply checked(DriverReply reply) throws SQLException {
    if (reply.failed()) {
      throw Errors.of(reply.sqlState, reply.errorMessage, reply.errorCode);
    }
    return reply;
  }

  /** The session's database as of the last reply. */
  String database() {
    return database;
  }

  int timeoutMillis() {
    return timeoutMillis;
  }

  void setTimeoutMillis(int timeoutMillis) {
    this.timeoutMillis = timeoutMillis;
  }

  void disconnect() {
    closed = true;
    for (HttpSocket socket = idle.poll(); socket != null; socket = idle.poll()) {
      socket.close();
    }
  }

  private ClassicHttpRequest post() {
    ClassicHttpRequest post = new BasicClassicHttpRequest(Method.POST, path);
    post.setHeader(HttpHeaders.HOST, options.address());
    post.setHeader(HttpHeaders.CONTENT_TYPE, DriverReply.CONTENT_TYPE);
    return post;
  }

  /** The server's cookie spares each later call a new ticket, and outlasts a token. */
  private ClassicHttpRequest signedPost() throws SQLException {
    ClassicHttpRequest post = post();
    if (cookie.isEmpty()) {
      post.setHeader(HttpHeaders.AUTHORIZATION, Credentials.authorization(options));
    } else {
      post.setHeader(HttpHeaders.COOKIE, cookie);
    }
    return post;
  }

  private DriverReply exchange(
      HttpSocket socket,
      ClassicHttpRequest post,
      byte[] message,
      @Nullable Upload upload,
      int timeout)
      throws IOException {
    try {
      DriverReply reply = socket.exchange(post, message, upload, timeout);
      if (!reply.database.isEmpty()) {
        database = reply.database;
      }
      return reply;
    } finally {
      if (socket.isReusableWithin(REUSE_WITHIN)) {
        idle.push(socket);
      } else {
        socket.close();
      }
      if (closed) {
        disconnect();
      }
    }
  }

  private HttpSocket take(int timeout) throws IOException {
    for (HttpSocket socket = idle.poll(); socket != null; socket = idle.poll()) {
      if (socket.isReusableWithin(REUSE_WITHIN)) {
        return socket;
      }
      socket.close();
    }
    int limit = options.connectMillis();
    return connect(limit == 0 ? timeout : Math.min(timeout, limit));
  }

  private HttpSocket connect(int timeout) throws IOException {
    return HttpSocket.open(options, tls, timeout);
  }

  private static String why(IOException failure) {
    return failure instanceof java.net.UnknownHostException
        ? "unknown host"
        : requireNonNullElse(failure.getMessage(), "its answer was cut off");
  }
}
