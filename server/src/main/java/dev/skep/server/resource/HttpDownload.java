package dev.skep.server.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;

/** Fetches an {@code http:} or {@code https:} URL. */
final class HttpDownload {
  private HttpDownload() {}

  static Copy fetch(URI url, Path folder, long mostBytes, Runnable progress) throws IOException {
    HttpRequest.Builder request = HttpRequest.newBuilder(url);
    if (url.getUserInfo() != null) {
      String login = Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8));
      request.header("Authorization", "Basic " + login);
    }
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    try {
      HttpResponse<InputStream> response =
          client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      return read(response, folder, mostBytes, progress);
    } catch (ConnectException e) {
      throw new IOException("cannot connect to " + url.getHost(), e);
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    } finally {
      client.shutdownNow();
    }
  }

  private static Copy read(
      HttpResponse<InputStream> response, Path folder, long mostBytes, Runnable progress)
      throws IOException {
    try (InputStream body = response.body()) {
      if (response.statusCode() != 200) {
        throw new IOException("the server answered with HTTP status " + response.statusCode());
      }
      long size = response.headers().firstValueAsLong("Content-Length").orElse(-1);
      Copy.checkSize(size, mostBytes);
      try {
        return Copy.of(body, folder, mostBytes, progress).expect(size);
      } catch (IOException e) {
        // The client reports a broken body as "closed", with the reason as its cause.
        throw e.getCause() == null
            ? e
            : new IOException("the download was cut off: " + e.getCause().getMessage(), e);
      }
    }
  }
}
