package dev.skep.jdbc;

import dev.skep.jdbc.wire.DriverReply;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.StatusLine;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One kept-alive HTTP/1.1 connection, on the caller's thread. The JDK's clients cost a small query
 * more than the query does.
 */
final class HttpSocket implements Closeable {
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(8192).setMaxHeaderCount(200).build();

  private final DefaultBHttpClientConnection connection = new DefaultBHttpClientConnection(LIMITS);
  private long lastUsedNanos;
  private boolean reusable;

  private HttpSocket(Socket socket) throws IOException {
    connection.bind(socket);
  }

  static HttpSocket open(
      ConnectionOptions options, @Nullable SSLSocketFactory tls, int timeoutMillis)
      throws IOException {
    Socket plain = new Socket();
    try {
      plain.setTcpNoDelay(true);
      plain.setSoTimeout(timeoutMillis);
      plain.connect(new InetSocketAddress(options.host, options.port), timeoutMillis);
      if (tls == null) {
        return new HttpSocket(plain);
      }
      SSLSocket secure = (SSLSocket) tls.createSocket(plain, options.host, options.port, true);
      SSLParameters parameters = secure.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm(options.verifiesHost() ? "HTTPS" : "");
      secure.setSSLParameters(parameters);
      secure.startHandshake();
      return new HttpSocket(secure);
    } catch (IOException e) {
      plain.close();
      throw e;
    }
  }

  boolean isLoopback() {
    return ((InetSocketAddress) connection.getRemoteAddress()).getAddress().isLoopbackAddress();
  }

  /** Whether the last exchange ended well, and less than that long ago. */
  boolean isReusableWithin(Duration idle) {
    return reusable && System.nanoTime() - lastUsedNanos < idle.toNanos();
  }

  /** Posts the message and then the upload, if any. */
  DriverReply exchange(
      ClassicHttpRequest request, byte[] message, @Nullable Upload upload, int timeoutMillis)
      throws IOException {
    reusable = false;
    connection.setSocketTimeout(Timeout.ofMilliseconds(timeoutMillis));
    long length = message.length + (upload == null ? 0 : upload.size());
    request.setHeader(HttpHeaders.CONTENT_LENGTH, length);
    request.setEntity(
        new EntityTemplate(
            length,
            null,
            null,
            out -> {
              out.write(message);
              if (upload != null) {
                upload.writeTo(out);
              }
            }));
    try {
      connection.sendRequestHeader(request);
      connection.sendRequestEntity(request);
      connection.flush();
      ClassicHttpResponse response = connection.receiveResponseHeader();
      Header type = response.getFirstHeader(HttpHeaders.CONTENT_TYPE);
      if (type == null || !type.getValue().equalsIgnoreCase(DriverReply.CONTENT_TYPE)) {
        throw new ProtocolException(
            "it answered " + new StatusLine(response) + ", and not as a Skep server does");
      }
      connection.receiveResponseEntity(response);
      InputStream body = response.getEntity().getContent();
      DriverReply reply = DriverReply.read(body);
      for (Header cookie : response.getHeaders(HttpHeaders.SET_COOKIE)) {
        if (cookie.getValue().startsWith(DriverReply.COOKIE + "=")) {
          reply.cookie = cookie.getValue().split(";", 2)[0];
        }
      }
      reusable =
          DefaultConnectionReuseStrategy.INSTANCE.keepAlive(
                  request, response, HttpCoreContext.create())
              && body.read() < 0;
      lastUsedNanos = System.nanoTime();
      return reply;
    } catch (HttpException e) {
      throw new ProtocolException(
          "it does not answer in plain HTTP; check the port, and whether it needs ssl=true");
    }
  }

  @Override
  public void close() {
    // Anything but a graceful close would reset the socket.
    connection.close(CloseMode.GRACEFUL);
  }
}
