package dev.skep.tests.functions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Await;
import dev.skep.tests.Ports;
import dev.skep.tests.Project;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** S3Proxy on loopback, with its objects in memory. */
public final class S3Server implements AutoCloseable {
  static final String KEY = "test-key";
  static final String SECRET = "test-secret";

  private final Process process;
  private final int port;

  public S3Server(Path scratch) throws IOException {
    port = Ports.free();
    Path properties =
        Files.writeString(
            scratch.resolve("s3proxy.properties"),
            """
            s3proxy.endpoint=http://127.0.0.1:%d
            s3proxy.authorization=aws-v2-or-v4
            s3proxy.identity=%s
            s3proxy.credential=%s
            s3proxy.ignore-unknown-headers=true
            jclouds.provider=transient
            """
                .formatted(port, KEY, SECRET));
    Path log = scratch.resolve("s3proxy.log");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Project.filesUnder(Project.TARGET.resolve("s3proxy"), ".jar").getFirst().toString(),
                "--properties",
                properties.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      Await.until("S3Proxy listens", () -> listens(log));
    } catch (AssertionError e) {
      close();
      throw e;
    }
  }

  private boolean listens(Path log) throws IOException {
    if (!process.isAlive()) {
      throw new IOException("S3Proxy did not start:\n" + Files.readString(log));
    }
    try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return true;
    } catch (ConnectException _) {
      return false;
    }
  }

  /** Creates a bucket at {@code /bucket}, or an object at {@code /bucket/key}. */
  public void put(String path, byte[] content) throws Exception {
    String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC));
    Mac mac = Mac.getInstance("HmacSHA1");
    mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), mac.getAlgorithm()));
    byte[] signature = mac.doFinal(("PUT\n\n\n" + date + "\n" + path).getBytes(UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Date", date)
            .header(
                "Authorization", "AWS " + KEY + ":" + Base64.getEncoder().encodeToString(signature))
            .PUT(HttpRequest.BodyPublishers.ofByteArray(content))
            .build();
    try (HttpClient client = HttpClient.newHttpClient()) {
      HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }
  }

  String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** With a fixed key and region, the client has no reason to ask an instance metadata service. */
  public List<String> settings() {
    return List.of(
        "hadoop.fs.s3a.endpoint=" + endpoint(),
        "hadoop.fs.s3a.endpoint.region=us-east-1",
        "hadoop.fs.s3a.path.style.access=true",
        "hadoop.fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "hadoop.fs.s3a.access.key=" + KEY,
        "hadoop.fs.s3a.secret.key=" + SECRET);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
