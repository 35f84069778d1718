package dev.skep.tests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both drivers and the shell against a server with passwords, TLS and small limits. */
class SecuredServerTest {
  @TempDir private static Path folder;
  private static SkepServer server;
  private static Path keys;
  private static Path certificate;

  @BeforeAll
  static void start() throws Exception {
    keys = folder.resolve("keys.p12");
    certificate = folder.resolve("certificate.pem");
    keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=skep", "-ext", "san=dns:localhost");
    keytool("-exportcert", "-rfc", "-file", certificate.toString());
    server =
        SkepServer.start(
            "--set=tls.certificate=" + keys,
            "--set=tls.password=changeit",
            "--set=statement.max-length=128KB",
            "--set=resource.max-size=1MB");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static void keytool(String... arguments) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin/keytool").toString());
    builder.command().addAll(List.of(arguments));
    builder.command().addAll(List.of("-keystore", keys.toString(), "-storepass", "changeit"));
    assertThat(ShellRun.of(builder, "").exitCode()).isZero();
  }

  private static String url(String host, String properties) {
    return "jdbc:skep://" + host + ":" + server.port() + "/default?" + properties;
  }

  private static Connection connect(String user, String password) throws SQLException {
    return DriverManager.getConnection(
        url("localhost", "ssl=true&trustStore=" + certificate), user, password);
  }

  @Test
  void trustsOnlyTheGivenCertificateUnderItsOwnName() throws Exception {
    String pkcs12 = "ssl=true&trustStorePassword=changeit&trustStore=" + keys;
    try (Connection connection =
        DriverManager.getConnection(url("localhost", pkcs12), "admin", server.adminPassword())) {
      assertThat(connection.isValid(30)).isTrue();
    }
    Map.of(
            url("localhost", "ssl=true"), "certification path",
            url("127.0.0.1", pkcs12), "subject alternative names",
            url("localhost", ""), "ssl=true")
        .forEach(
            (url, fault) ->
                assertThatThrownBy(() -> DriverManager.getConnection(url))
                    .hasMessageContaining(fault));
  }

  @Test
  void tlsCoversBothPorts() throws Exception {
    String password = server.adminPassword();
    String plain = "jdbc:hive2://localhost:" + server.hive2Port() + "/default";
    String hive2 = plain + ";ssl=true;sslTrustStore=" + keys + ";trustStorePassword=changeit";
    for (String transport :
        List.of("", ";auth=noSasl", ";transportMode=http;httpPath=cliservice")) {
      assertCarriesMuchAndHidesTheKeys(HiveDriver.connect(hive2 + transport, "admin", password));
    }
    assertCarriesMuchAndHidesTheKeys(connect("admin", password));
    assertThatThrownBy(() -> HiveDriver.connect(plain, "admin", password))
        .hasMessageContaining("Could not open");
    Await.until("the log names the mismatch", () -> server.log().contains("this port takes TLS"));
  }

  private static void assertCarriesMuchAndHidesTheKeys(Connection connection) throws SQLException {
    try (connection) {
      Sql.run(connection, "SET long=" + "x".repeat(100_000));
      assertThat(Sql.row(connection, "SET long")).hasSize(100_005);
      assertThatThrownBy(() -> Sql.run(connection, "ADD FILE " + keys))
          .hasMessageContaining("Permission denied");
    }
  }

  @Test
  void refusesAWrongPassword() {
    assertThatThrownBy(() -> connect("admin", "wrong"))
        .isInstanceOf(SQLInvalidAuthorizationSpecException.class);
  }

  @Test
  void refusesWhatIsTooLargeAndGoesOn() throws Exception {
    Path large = Files.write(folder.resolve("large.bin"), new byte[2 << 20]);
    try (Connection admin = connect("admin", server.adminPassword())) {
      assertThatThrownBy(() -> Sql.run(admin, "UPLOAD FILE '" + large + "'"))
          .hasMessageContaining("resource.max-size");
      assertThatThrownBy(() -> Sql.run(admin, "SELECT '" + "x".repeat(20 << 20) + "'"))
          .hasMessageContaining("statement.max-length");
      assertThat(Sql.rows(admin, "LIST FILES")).isEmpty();
    }
  }

  @Test
  void aReaderMayNotUpload() throws Exception {
    try (Connection admin = connect("admin", server.adminPassword())) {
      Sql.run(admin, "CREATE USER rita PASSWORD 'pässword: 1'");
    }
    try (Connection reader = connect("rita", "pässword: 1")) {
      assertThatThrownBy(() -> Sql.run(reader, "UPLOAD JAR '" + Project.EXAMPLES_JAR + "'"))
          .hasMessageContaining("developer role");
    }
  }

  @Test
  void theShellFindsTheServerItsCertificateAndThePasswordByItself() throws Exception {
    ShellRun run =
        ShellRun.of(ShellRun.sql(server, folder, "--format=csv", "-e", "SHOW CURRENT ROLES"), "");
    assertThat(run.errors()).isEmpty();
    assertThat(run.output()).contains("admin");
  }
}
