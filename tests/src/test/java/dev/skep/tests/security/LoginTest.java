package dev.skep.tests.security;

import static dev.skep.tests.security.Guarded.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.HiveDriver;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import dev.skep.tests.hive2.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LoginTest {
  private static final String HTTP = ";transportMode=http;httpPath=cliservice";
  private static SkepServer server;
  private static Connection idle;
  private static Socket silent;
  private static Socket stalled;

  /** These clients' time runs out during the other tests. */
  @BeforeAll
  static void start() throws Exception {
    server = Guarded.server();
    idle = HiveDriver.connect(server.hive2Url(), "developer", PASSWORD);
    silent = new Socket(InetAddress.getLoopbackAddress(), server.hive2Port());
    stalled = new Socket(InetAddress.getLoopbackAddress(), server.hive2Port());
    stalled.getOutputStream().write(HexFormat.of().parseHex("0100000005504c"));
  }

  @AfterAll
  static void hangUp() throws Exception {
    idle.close();
    silent.close();
    stalled.close();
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
  void theUserCommandChangesARunningServer() throws Exception {
    assertThat(user("first\r\n", "add", "cli", "--role", "developer"))
        .isEqualTo(new Program.Outcome(0, ""));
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
  @Order(Integer.MAX_VALUE)
  void aStalledClientIsDroppedAndAnIdleOneIsNot() throws Exception {
    assertThat(stalled.getInputStream().read()).isEqualTo(-1);
    assertThat(silent.getInputStream().read()).isEqualTo(-1);
    assertThat(Sql.row(idle, "SHOW CURRENT ROLES")).isEqualTo("developer");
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

  private static Program.Outcome user(String input, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("user"));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--home", server.home().toString()));
    return Program.start(Project.skep(command)).finish(input);
  }
}
