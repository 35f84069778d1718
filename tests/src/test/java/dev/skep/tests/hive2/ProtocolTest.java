package dev.skep.tests.hive2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TCancelOperationReq;
import org.apache.hive.service.rpc.thrift.TCloseOperationReq;
import org.apache.hive.service.rpc.thrift.TCloseSessionReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusReq;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtocolTest {
  private static final SkepServer SERVER = SkepServer.shared();
  private static final String THREE_ROWS = "SELECT explode(array(1, 2, 3))";

  @Test
  void answersInTheClientsVersion() throws TException {
    try (RawClient old = connect("ann", 1);
        RawClient python = connect("ann", 6)) {
      assertThat(old.opened.getServerProtocolVersion().name()).endsWith("V1");
      assertThat(old.fetch(old.execute(THREE_ROWS), 9).getResults().getRows())
          .map(row -> row.getColVals().getFirst().getI32Val().getValue())
          .containsExactly(1, 2, 3);

      assertThat(python.opened.getServerProtocolVersion().name()).endsWith("V6");
      assertThat(python.execute("USE `default`").isHasResultSet()).isFalse();
      TOperationHandle query = python.execute(THREE_ROWS);
      assertThat(python.fetch(query, 2).isHasMoreRows()).isTrue();
      var last = python.fetch(query, 2);
      assertThat(last.isHasMoreRows()).isFalse();
      assertThat(last.getResults().getStartRowOffset()).isEqualTo(2);
      assertThat(last.getResults().getColumns().getFirst().getI32Val().getValues())
          .containsExactly(3);
      assertThat(
              python.fetch(query, 2).getResults().getColumns().getFirst().getI32Val().getValues())
          .isEmpty();
    }
  }

  @Test
  void aFetchAfterTheCloseIsNotTakenForTheEnd() throws TException {
    try (RawClient client = connect("ann", 10)) {
      TOperationHandle query = client.execute(THREE_ROWS);
      client.fetch(query, 1);
      client.calls.CloseOperation(new TCloseOperationReq(query));

      assertThat(client.fetch(query, 1).getStatus().getErrorMessage())
          .contains("Invalid OperationHandle");
    }
  }

  @Test
  void settingsOfOneStatementLeaveTheSessionAlone() throws TException {
    try (RawClient client = connect("ann", 10)) {
      var request = new TExecuteStatementReq(client.session(), "SELECT '${hiveconf:once}'");
      request.setConfOverlay(Map.of("once", "here"));
      assertThat(text(client, client.calls.ExecuteStatement(request).getOperationHandle()))
          .isEqualTo("here");
      assertThat(text(client, client.execute("SET once"))).isEqualTo("once is undefined");
      assertThatThrownBy(
              () ->
                  client.calls.GetDelegationToken(
                      new TGetDelegationTokenReq(client.session(), "a", "b")))
          .hasMessage("Not supported: the method GetDelegationToken");
    }
  }

  @Test
  void aCallWithAMissingFieldLeavesTheConnectionOpen() throws TException {
    // PyHive sends this when asked for the log of a statement that failed.
    var withoutHandle =
        new TFetchResultsReq() {
          @Override
          public void validate() {}
        };
    try (RawClient client = connect("ann", 6)) {
      assertThatThrownBy(() -> client.calls.FetchResults(withoutHandle))
          .hasMessageContaining("operationHandle");
      assertThat(text(client, client.execute("SET a"))).isEqualTo("a is undefined");
    }
  }

  @Test
  void aHandleWorksOnlyForItsUser() throws TException {
    try (RawClient ann = connect("ann", 10);
        RawClient again = connect("ann", 10);
        RawClient bob = connect("bob", 10)) {
      TOperationHandle query = ann.execute("SELECT 'hers'");
      assertThat(bob.fetch(query, 1).getStatus().getErrorMessage())
          .startsWith("Invalid SessionHandle");
      assertThat(
              bob.calls.CancelOperation(new TCancelOperationReq(query))
                  .getStatus()
                  .getErrorMessage())
          .isNotNull();
      assertThat(
              bob.calls.CloseSession(new TCloseSessionReq(ann.session()))
                  .getStatus()
                  .getErrorMessage())
          .isNotNull();
      assertThat(
              bob.calls.ExecuteStatement(new TExecuteStatementReq(ann.session(), "SET a=b"))
                  .getOperationHandle())
          .isNull();

      TOperationHandle mixed = query.deepCopy();
      mixed.getOperationId().setSecret(bob.session().getSessionId().getSecret());
      assertThat(bob.fetch(mixed, 1).getStatus().getErrorMessage())
          .contains("Invalid OperationHandle");
      assertThat(text(again, query)).isEqualTo("hers");
    }
  }

  @Test
  void hangingUpEndsTheStatementAndTheSession() throws Exception {
    Spinning spinning = new Spinning();
    try (RawClient client = connect("leaver", 10)) {
      client.execute(Spinning.createFunction());
      client.calls.send_ExecuteStatement(
          new TExecuteStatementReq(client.session(), spinning.sql()));
      spinning.awaitRunning(true);
    }
    spinning.awaitRunning(false);
    try (Connection admin = SERVER.connect("main")) {
      Await.until(
          "the session is closed",
          () -> !Sql.rows(admin, "SHOW SESSIONS").toString().contains("leaver"));
    }
  }

  @Test
  void hangingUpOnAPollOverHttpEndsTheStatement() throws Exception {
    Spinning spinning = new Spinning();
    try (RawClient client = connect("ann", 10)) {
      client.execute(Spinning.createFunction());
      var start = new TExecuteStatementReq(client.session(), spinning.sql());
      start.setRunAsync(true);
      TOperationHandle query = client.calls.ExecuteStatement(start).getOperationHandle();
      spinning.awaitRunning(true);

      var body = new ByteArrayOutputStream();
      new TCLIService.Client(new TBinaryProtocol(new TIOStreamTransport(body)))
          .send_GetOperationStatus(new TGetOperationStatusReq(query));
      String head =
          "POST /cliservice HTTP/1.1\r\nHost: localhost\r\nAuthorization: Basic %s\r\nContent-Length: %d\r\n\r\n"
              .formatted(Base64.getEncoder().encodeToString("ann:x".getBytes(UTF_8)), body.size());
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), SERVER.hive2Port())) {
        socket.getOutputStream().write(head.getBytes(UTF_8));
        body.writeTo(socket.getOutputStream());
      }
      spinning.awaitRunning(false);
      assertThat(text(client, client.execute("SELECT 'still open'"))).isEqualTo("still open");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0100000006475353415049, Unsupported mechanism type GSSAPI",
    "017fffffff, Invalid payload header length",
    "1603010200, TLS handshake",
    "8221000b, compact protocol",
    "0000002080010001, framed transport",
    "800100017fffffff, longer than 1048576 bytes",
    "fe, speaks none"
  })
  void refusesAtOnceAndLogsWhy(String hex, String reason) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), SERVER.hive2Port())) {
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(HexFormat.of().parseHex(hex));
      drain(socket);
    }
    awaitLog(reason);
  }

  @Test
  void namesTheRightPort() {
    assertThatThrownBy(
            () ->
                HiveDriver.connect(
                    "jdbc:hive2://127.0.0.1:" + SERVER.port() + "/default", "ann", ""))
        .hasMessageContaining("binary transport on the HTTP port");
    assertThatThrownBy(
            () -> DriverManager.getConnection("jdbc:skep://127.0.0.1:" + SERVER.hive2Port() + "/"))
        .hasMessageContaining("404");
    awaitLog("This is HiveServer2's port");
  }

  @Test
  void garbageLeavesOtherSessionsAlone() throws Exception {
    byte[] start = HexFormat.of().parseHex("800100010000000b4f70656e53657373696f6e000000010c0001");
    Random random = new Random(3);
    try (RawClient bystander = connect("ann", 10)) {
      for (int i = 0; i < 200; i++) {
        byte[] noise = new byte[random.nextInt(60)];
        for (int at = 0; at < noise.length; at++) {
          noise[at] = (byte) random.nextInt(i % 2 == 0 ? 16 : 256);
        }
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), SERVER.hive2Port())) {
          socket.setSoTimeout(20_000);
          socket
              .getOutputStream()
              .write(start, 0, random.nextBoolean() ? start.length : random.nextInt(start.length));
          socket.getOutputStream().write(noise);
          socket.shutdownOutput();
          drain(socket);
        } catch (SocketException _) {
          // The server may hang up first.
        }
      }
      assertThat(text(bystander, bystander.execute("SELECT 'fine'"))).isEqualTo("fine");
    }
  }

  private static void drain(Socket socket) throws IOException {
    socket.getInputStream().transferTo(OutputStream.nullOutputStream());
  }

  private static void awaitLog(String text) {
    Await.until("the log says " + text, () -> SERVER.log().contains(text));
  }

  private static RawClient connect(String user, int version) throws TException {
    return new RawClient(SERVER.hive2Port(), user, version);
  }

  private static String text(RawClient client, TOperationHandle query) throws TException {
    return client
        .fetch(query, 1)
        .getResults()
        .getColumns()
        .getFirst()
        .getStringVal()
        .getValues()
        .getFirst();
  }
}
