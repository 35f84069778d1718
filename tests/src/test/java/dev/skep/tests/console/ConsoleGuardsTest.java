package dev.skep.tests.console;

import static dev.skep.tests.Sql.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.tests.SkepServer;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the console's calls refuse, whatever its pages show. */
class ConsoleGuardsTest {
  @Test
  void aCallNeedsTheHeaderThatOtherSitesCannotSend() throws Exception {
    HttpResponse<String> form = send(request("sign-in", credentials("rita")));
    HttpResponse<String> consent =
        send(
            request("sign-in", "")
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                .header("Origin", "http://example.test"));

    assertThat(List.of(form, consent))
        .allSatisfy(
            response -> {
              assertThat(response.statusCode()).isEqualTo(403);
              assertThat(response.headers().map())
                  .doesNotContainKeys("access-control-allow-origin", "set-cookie");
            });
    assertThat(call("guessed", "execute", "{\"sql\": \"SELECT 1\"}").statusCode()).isEqualTo(401);
    assertThat(call("none", "sign-in", "x".repeat(20_000)).body()).contains("may have 16384 bytes");
    assertThat(call("none", "sign-in", "{").body()).contains("malformed");
  }

  @Test
  void rolesHoldAndARemovedUserIsOut() throws Exception {
    try (Connection admin = Watched.admin()) {
      run(admin, "CREATE USER leaver PASSWORD '" + Watched.PASSWORD + "'");
      String token =
          new ObjectMapper()
              .readTree(call("none", "sign-in", credentials("leaver")).body())
              .path("token")
              .asText();

      assertThat(call(token, "upload?path=/a.jar", "bytes").body())
          .contains("needs the developer role");
      assertThat(call(token, "session", "{}").body()).contains("READER");
      run(admin, "DROP USER leaver");
      assertThat(call(token, "session", "{}").statusCode()).isEqualTo(401);
    }
  }

  @Test
  void onlyTheConsolesFilesAreServed() throws Exception {
    HttpResponse<String> page = send(HttpRequest.newBuilder(Watched.uri("/console/")));
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'");
    assertThat(send(HttpRequest.newBuilder(Watched.uri("/console/Visit.class"))).statusCode())
        .isEqualTo(404);
  }

  @Test
  void withoutPasswordsOnlyLoopbackNamesAreAnswered() throws Exception {
    assertThat(aboutAs("localhost")).startsWith("HTTP/1.1 200").contains("\"passwords\":false");
    assertThat(aboutAs("[::1]")).startsWith("HTTP/1.1 200");
    assertThat(aboutAs("example.test")).startsWith("HTTP/1.1 403");
  }

  private static String aboutAs(String host) throws Exception {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), SkepServer.shared().port())) {
      String request =
          "POST /console/api/about HTTP/1.1\r\nHost: "
              + host
              + "\r\nX-Skep-Console: none\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static String credentials(String user) {
    return "{\"user\": \"%s\", \"password\": \"%s\"}".formatted(user, Watched.PASSWORD);
  }

  private static HttpResponse<String> call(String token, String name, String body)
      throws Exception {
    return send(request(name, body).header("X-Skep-Console", token));
  }

  private static HttpRequest.Builder request(String name, String body) throws Exception {
    return HttpRequest.newBuilder(Watched.uri("/console/api/" + name))
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
  }
}
