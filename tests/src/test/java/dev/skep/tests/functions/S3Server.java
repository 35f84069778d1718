package dev.skep.tests.functions;

import dev.skep.tests.Await;
import dev.skep.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** S3Proxy on loopback, which serves each folder under a root as a bucket. */
final class S3Server implements AutoCloseable {
  private static final String KEY = "test-key";
  static final String SECRET = "test-secret";

  private final Process process;
  private final int port;

  S3Server(Path root, Path scratch) throws IOException {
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
            jclouds.provider=filesystem
            jclouds.filesystem.basedir=%s
            """
                .formatted(port, KEY, SECRET, root));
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
    Await.until(
        "S3Proxy has started",
        () -> !process.isAlive() || Files.readString(log).contains("Started @"));
    if (!process.isAlive()) {
      throw new IOException("S3Proxy did not start:\n" + Files.readString(log));
    }
  }

  /** With a fixed key and region, the client has no reason to ask an instance metadata service. */
  List<String> settings() {
    return List.of(
        "hadoop.fs.s3a.endpoint=http://127.0.0.1:" + port,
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
