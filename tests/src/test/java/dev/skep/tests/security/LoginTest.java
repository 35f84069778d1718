package dev.skep.tests.security;

import static dev.skep.tests.security.Guarded.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import dev.skep.tests.hive2.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginTest {
  private static final String HTTP = ";transportMode=http;httpPath=cliservice";
  private static SkepServer server;

  @BeforeAll
  static void start() throws Exception {
    server = Guarded.server();
  }

  @Test
  void everyTransportChecksThePasswordAndKeepsItOutOfTheLogs() throws Exception {
    for (String transport : List.of("", ";auth=noSasl", HTTP + ";cookieAuth=false")) {
      String url = server.hive2Url() + transport;
      try (Connection connection = HiveDriver.connect(url, "reader", PASSWORD)) {
        assertThat(Sql.row(connection, "SHOW CURRENT ROLES")).isEqualTo("reader");
      }
      assertThatThrownBy(() -> HiveDriver.connect(url, "reader", "mistyped"))
          .hasMessageFindingMatch("Wrong user name or password|401");
    }
    String audit = Files.readString(server.home().resolve("logs/audit.log"));
    assertThat(audit)
        .contains(
            "\"user\":\"reader\",\"event\":\"login\"",
            "\"user\":\"reader\",\"event\":\"login-failed\"",
            "\"user\":\"admin\",\"event\":\"add-user\"");
    assertThat(audit + server.log() + server.output())
        .doesNotContain(PASSWORD, "mistyped", server.adminPassword());
  }

  @Test
  void beelineNeedsThePassword() throws IOException {
    String file = server.home().resolve("admin.password").toString();
    Program with =
        Program.beeline("-u", server.hive2Url(), "-n", "admin", "-w", file, "-e", "SELECT 6 * 7");
    Program without = Program.beeline("-u", server.hive2Url(), "-n", "admin", "-e", "SELECT 6 * 7");
    assertThat(with.finish("").output()).contains("| 42 ");
    var refused = without.finish("");
    assertThat(refused.output()).contains("Error validating the login");
    assertThat(refused.exitCode()).isNotZero();
  }

  @Test
  void theUserCommandChangesARunningServer() throws Exception {
    assertThat(user("first\r\n", "add", "cli", "--role", "developer").exitCode()).isZero();
    try (Connection thrift = HiveDriver.connect(server.hive2Url(), "cli", "first")) {
      assertThat(user("", "list").output()).contains("cli\tdeveloper\tpassword");
      assertThat(user("second\n", "passwd", "cli").exitCode()).isZero();
      server.connect("cli", "second").close();
      assertThat(user("", "remove", "cli").exitCode()).isZero();
      assertThatThrownBy(() -> Sql.run(thrift, "SET a=b")).hasMessageContaining("removed");
    }
    assertThat(user("", "remove", "cli").output()).contains("skep: User cli does not exist");
  }

  @Test
  void aStalledClientIsDroppedAndAnIdleOneIsNot() throws Exception {
    try (Connection idle = HiveDriver.connect(server.hive2Url(), "reader", PASSWORD);
        Socket silent = new Socket(InetAddress.getLoopbackAddress(), server.hive2Port());
        Socket stalled = new Socket(InetAddress.getLoopbackAddress(), server.hive2Port())) {
      stalled.getOutputStream().write(HexFormat.of().parseHex("0100000005504c"));
      assertThat(stalled.getInputStream().read()).isEqualTo(-1);
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
      assertThat(Sql.row(idle, "SHOW CURRENT ROLES")).isEqualTo("reader");
    }
  }

  @Test
  void sessionsPerUserAreLimited() throws Exception {
    List<Connection> open = new ArrayList<>();
    try {
      assertThatThrownBy(
              () -> {
                while (open.size() < 9) {
                  open.add(HiveDriver.connect(server.hive2Url(), "reader", PASSWORD));
                }
              })
          .hasMessageContaining("session.max-per-user");
      server.connect("developer", PASSWORD).close();
    } finally {
      for (Connection connection : open) {
        connection.close();
      }
    }
  }

  @Test
  void tlsCoversBothPorts(@TempDir Path folder) throws Exception {
    String keys = folder.resolve("keys.p12").toString();
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Program.start(
            new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                keys,
                "-storepass",
                "changeit"))
        .finish("");
    try (SkepServer secure =
        SkepServer.start("--set", "tls.certificate=" + keys, "--set", "tls.password=changeit")) {
      String password = secure.adminPassword();
      String hive2 =
          secure.hive2Url() + ";ssl=true;sslTrustStore=" + keys + ";trustStorePassword=changeit";
      String skep = secure.url() + "?ssl=true&trustStore=" + keys + "&trustStorePassword=changeit";
      for (String url : List.of(hive2, hive2 + ";auth=noSasl", hive2 + HTTP, skep)) {
        try (Connection connection =
            url.equals(skep)
                ? DriverManager.getConnection(url, "admin", password)
                : HiveDriver.connect(url, "admin", password)) {
          Sql.run(connection, "SET long=" + "x".repeat(100_000));
          assertThat(Sql.row(connection, "SET long")).hasSize(100_005);
          assertThatThrownBy(() -> Sql.run(connection, "ADD FILE " + keys))
              .hasMessageContaining("Permission denied");
        }
      }
      assertThatThrownBy(() -> HiveDriver.connect(secure.hive2Url(), "admin", password))
          .hasMessageContaining("Could not open");
      Await.until("the log names the mismatch", () -> secure.log().contains("this port takes TLS"));
    }
  }

  private static Program.Outcome user(String input, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("user"));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--home", server.home().toString()));
    return Program.start(Project.skep(command)).finish(input);
  }
}
