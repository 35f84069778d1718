package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.jdbc.wire.DriverReply;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Properties;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.junit.jupiter.api.Test;

/** Answers that a proxy or a broken network may give, from a socket of the test's own. */
class HttpSocketTest {
  private static final String HEAD =
      "HTTP/1.1 200 OK\r\nContent-Type: " + DriverReply.CONTENT_TYPE + "\r\n";

  private static String body() throws IOException {
    DriverReply reply = new DriverReply();
    reply.database = "sales";
    return new String(reply.head(), ISO_8859_1);
  }

  private static DriverReply exchange(String answer) throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "jdbc:skep://localhost:" + listener.getLocalPort();
      try (HttpSocket client =
              HttpSocket.open(new ConnectionOptions(url, new Properties()), null, 0);
          Socket server = listener.accept()) {
        server.getOutputStream().write(answer.getBytes(ISO_8859_1));
        server.shutdownOutput();
        return client.exchange(new BasicClassicHttpRequest("POST", "/"), new byte[0], null, 0);
      }
    }
  }

  @Test
  void readsAReplyInChunks() throws Exception {
    String rest = body().substring(5);
    String chunks =
        "5\r\n"
            + body().substring(0, 5)
            + "\r\n"
            + Integer.toHexString(rest.length())
            + ";x\r\n"
            + rest
            + "\r\n0\r\n\r\n";
    assertThat(exchange(HEAD + "Transfer-Encoding: Chunked\r\n\r\n" + chunks).database)
        .isEqualTo("sales");
  }

  @Test
  void aReplyThatIsCutOffIsAnError() {
    assertThatThrownBy(() -> exchange(HEAD + "\r\n" + body().substring(0, 30)))
        .isInstanceOf(EOFException.class);
    assertThatThrownBy(() -> exchange(HEAD + "Transfer-Encoding: chunked\r\n\r\n9\r\nab"))
        .hasMessageContaining("Truncated chunk");
  }

  @Test
  void namesAnAnswerThatIsNotSkeps() {
    assertThatThrownBy(() -> exchange("HTTP/1.1 502 Bad Gateway\r\n\r\n"))
        .hasMessageContaining("502 Bad Gateway");
  }
}
