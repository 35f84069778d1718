package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.skep.jdbc.wire.DriverReply;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * One kept-alive HTTP/1.1 connection. The JDK's clients cost a small query more than the query
 * does, and one of them resends a POST on its own, which would run a statement twice.
 */
final class HttpSocket implements Closeable {
  private static final int MAX_LINE = 8192;

  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;
  private long lastUsedNanos;
  private boolean reusable;

  private HttpSocket(Socket socket) throws IOException {
    this.socket = socket;
    this.in = new BufferedInputStream(socket.getInputStream());
    this.out = new BufferedOutputStream(socket.getOutputStream());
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
    return socket.getInetAddress().isLoopbackAddress();
  }

  /** Whether the last exchange ended well, and less than that long ago. */
  boolean isReusableWithin(Duration idle) {
    return reusable && System.nanoTime() - lastUsedNanos < idle.toNanos();
  }

  /** Posts the message and then the upload, if any. {@code head} is all lines but the length. */
  DriverReply exchange(String head, byte[] message, @Nullable Upload upload, int timeoutMillis)
      throws IOException {
    reusable = false;
    socket.setSoTimeout(timeoutMillis);
    long length = message.length + (upload == null ? 0 : upload.size());
    out.write((head + "Content-Length: " + length + "\r\n\r\n").getBytes(ISO_8859_1));
    out.write(message);
    if (upload != null) {
      upload.writeTo(out);
    }
    out.flush();
    return readReply();
  }

  private DriverReply readReply() throws IOException {
    String status = readLine();
    if (!status.startsWith("HTTP/1.")) {
      throw new ProtocolException(
          "it does not answer in plain HTTP; check the port, and whether it needs ssl=true");
    }
    Map<String, String> headers = new HashMap<>();
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      String[] parts = line.toLowerCase(Locale.ROOT).split(":", 2);
      headers.put(parts[0], parts[parts.length - 1].strip());
    }
    if (!DriverReply.CONTENT_TYPE.equals(headers.get("content-type"))) {
      throw new ProtocolException("it answered " + status + ", and not as a Skep server does");
    }
    // The server always states a length, but a proxy may send chunks instead.
    boolean chunked = "chunked".equals(headers.get("transfer-encoding"));
    DriverReply reply = DriverReply.read(chunked ? new ByteArrayInputStream(readChunks()) : in);
    reusable = status.startsWith("HTTP/1.1") && !"close".equals(headers.get("connection"));
    lastUsedNanos = System.nanoTime();
    return reply;
  }

  private byte[] readChunks() throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    int size;
    do {
      try {
        size = Integer.parseUnsignedInt(readLine().split(";", 2)[0].strip(), 16);
        body.write(in.readNBytes(size));
      } catch (IllegalArgumentException e) {
        throw new IOException("a malformed chunk", e);
      }
      while (!readLine().isEmpty()) {
        // Trailers say nothing that the driver needs.
      }
    } while (size > 0);
    return body.toByteArray();
  }

  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n' && line.length() < MAX_LINE; next = in.read()) {
      if (next < 0) {
        if (line.length() > 0) {
          break;
        }
        throw new EOFException("it closed the connection");
      }
      line.append((char) next);
    }
    return line.toString().stripTrailing();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException ignored) {
      // Nothing more will be sent or read.
    }
  }
}
