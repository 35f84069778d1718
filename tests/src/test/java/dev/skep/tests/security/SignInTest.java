package dev.skep.tests.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import dev.skep.tests.HiveDriver;
import dev.skep.tests.Project;
import dev.skep.tests.Sql;
import dev.skep.tests.hive2.Program;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.GSSName;
import org.ietf.jgss.Oid;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kerberos, tokens, groups and proxy users. */
class SignInTest {
  private static final String HTTP = ";transportMode=http;httpPath=cliservice";
  private static Company company;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    company = new Company(folder);
  }

  @AfterAll
  static void stop() throws Exception {
    company.close();
  }

  @Test
  void aTicketNamesItsUserByTheRulesAndTheDirectoryGivesTheRole() throws Exception {
    assertThat(withTicket("ann", "")).isEqualTo("ann developer");
    assertThat(withTicket("etl/night", "")).isEqualTo("bob reader");
    assertThat(withTicket("boss", "")).isEqualTo("boss admin");
    Map.of(
            "ann/other",
            "No auth_to_local rule",
            "eve",
            "auth.reader-groups",
            "admin",
            "has a password in Skep")
        .forEach(
            (principal, reason) ->
                assertThatThrownBy(() -> withTicket(principal, "")).hasMessageContaining(reason));
    assertThat(audit())
        .contains("by kerberos", "No auth_to_local rule gives a user for ann/other@EXAMPLE.COM");
  }

  @Test
  void aDirectorysPasswordGetsTheSameRoles() throws Exception {
    assertThat(who(company.server.connect("ann", "pw"))).isEqualTo("ann developer");
    assertThatThrownBy(() -> company.server.connect("eve", "pw"))
        .hasMessageContaining("auth.reader-groups");
  }

  @Test
  void spnegoAnswersAChallengeProvesTheServerAndRefusesAReplay() throws Exception {
    assertThat(metrics("Basic").headers().allValues("WWW-Authenticate")).contains("Negotiate");
    company.as(
        "bob",
        () -> {
          GSSManager manager = GSSManager.getInstance();
          GSSContext context =
              manager.createContext(
                  manager.createName("HTTP@localhost", GSSName.NT_HOSTBASED_SERVICE),
                  new Oid("1.3.6.1.5.5.2"),
                  null,
                  0);
          String header =
              "Negotiate "
                  + Base64.getEncoder().encodeToString(context.initSecContext(new byte[0], 0, 0));
          byte[] proof =
              Base64.getDecoder()
                  .decode(
                      metrics(header)
                          .headers()
                          .firstValue("WWW-Authenticate")
                          .orElseThrow()
                          .split(" ")[1]);
          context.initSecContext(proof, 0, proof.length);
          assertThat(context.isEstablished()).isTrue();
          assertThat(metrics(header).body()).contains("replay");
          return null;
        });
    assertThat(metrics("Negotiate AAAA").body()).contains("The Kerberos login failed");
  }

  @Test
  void onlyAListedProxyActsForOthersAndInNoHigherRoleThanItsOwn() throws Exception {
    assertThat(withTicket("hue", "&proxyUser=bob")).isEqualTo("bob reader");
    assertThat(withTicket("hue", "&proxyUser=boss")).isEqualTo("boss developer");
    assertThatThrownBy(() -> withTicket("ann", "&proxyUser=bob"))
        .hasMessageContaining("auth.proxy-users");
    for (String transport : List.of("", HTTP, HTTP + ";cookieAuth=false")) {
      String url = company.server.hive2Url() + transport + ";hive.server2.proxy.user=bob";
      assertThat(who(HiveDriver.connect(url, "hue", "pw"))).isEqualTo("bob reader");
      assertThatThrownBy(() -> HiveDriver.connect(url, "ann", "pw"))
          .hasMessageContaining("may not act for bob");
    }
    assertThat(audit()).contains("by proxy hue");
  }

  @Test
  void aTokenIsCheckedAndItsKeyMayChange() throws Exception {
    Provider provider = company.provider;
    String token = provider.sign(provider.claims("Joe", "builders"));
    assertThat(
            who(
                HiveDriver.connect(
                    company.server.hive2Url() + HTTP + ";auth=jwt;jwt=" + token, "", "")))
        .isEqualTo("joe developer");
    Date past = Date.from(Instant.now().minusSeconds(120));
    Map.of(
            provider.sign(staff().issuer("https://example.com")),
            "iss",
            provider.sign(staff().audience("other")),
            "aud",
            provider.sign(staff().expirationTime(past)),
            "Expired",
            provider.sign(staff().expirationTime(null)),
            "exp",
            provider.sign(staff().subject("admin")),
            "has a password in Skep",
            provider.sign(provider.claims("kim")),
            "auth.reader-groups",
            Provider.sign(staff(), Provider.newKey(), provider.keyId()),
            "Invalid signature",
            new PlainJWT(staff().build()).serialize(),
            "Unsecured",
            "nonsense",
            "The token is refused")
        .forEach(
            (bad, reason) -> assertThatThrownBy(() -> withToken(bad)).hasMessageContaining(reason));
    try (Connection before = withToken(token)) {
      provider.rotate();
      assertThat(who(withToken(provider.sign(staff())))).isEqualTo("kim reader");
      assertThatThrownBy(() -> withToken(token)).hasMessageContaining("The token is refused");
      assertThat(Sql.row(before, "SHOW CURRENT ROLES"))
          .as("a session outlasts its token")
          .isEqualTo("developer");
    }
    assertThat(audit() + company.server.log()).doesNotContain(token);
  }

  @Test
  void noStatementReachesTheKeytab() throws Exception {
    try (Connection boss = company.server.connect("boss", "pw")) {
      assertThatThrownBy(() -> Sql.run(boss, "ADD FILE " + company.keytab()))
          .hasMessageContaining("Permission denied");
    }
  }

  @Test
  @Tag("long")
  void beelineAndTheShellNeedOnlyATicket(@TempDir Path folder) throws Exception {
    StringBuilder script = new StringBuilder();
    for (String way :
        List.of(
            ";saslQop=auth",
            ";saslQop=auth-int",
            ";saslQop=auth-conf",
            HTTP,
            HTTP + ";cookieAuth=false")) {
      script.append(
          "!connect %s;principal=%s%s \"\" \"\"\n"
              .formatted(company.server.hive2Url(), Company.PRINCIPAL, way));
      script.append("SELECT concat(current_user(), '!'), repeat('x', 200000);\n");
    }
    Path file = Files.writeString(folder.resolve("script.sql"), script);
    var beeline =
        Program.beeline(company.environmentOf("ann"), "--outputformat=csv2", "-f", file.toString())
            .finish("");
    String output = beeline.output().replace("x".repeat(200_000), "whole");
    assertThat(output.split("ann!,whole", -1)).as(output).hasSize(6);

    ProcessBuilder shell =
        Project.skep(
            List.of(
                "sql",
                "--no-hiverc",
                "-u",
                company.server.url() + "?principal=" + Company.PRINCIPAL,
                "-e",
                "SHOW CURRENT ROLES"));
    shell.environment().putAll(company.environmentOf("ann"));
    assertThat(Program.start(shell).finish("").output()).contains("developer");
    shell.environment().put("KRB5CCNAME", folder.resolve("none").toString());
    assertThat(Program.start(shell).finish("").output()).contains("run kinit");
  }

  private static JWTClaimsSet.Builder staff() {
    return company.provider.claims("kim", "staff");
  }

  private static Connection withToken(String token) throws SQLException {
    return DriverManager.getConnection(company.server.url() + "?jwt=" + token);
  }

  private static String withTicket(String principal, String options) throws Exception {
    return who(
        company.as(
            principal,
            () ->
                DriverManager.getConnection(
                    company.server.url() + "?principal=" + Company.PRINCIPAL + options)));
  }

  /** The user and the role of the connection, which it closes. */
  private static String who(Connection connection) throws SQLException {
    try (connection) {
      return Sql.row(connection, "SELECT current_user()")
          + " "
          + Sql.row(connection, "SHOW CURRENT ROLES");
    }
  }

  private static HttpResponse<String> metrics(String authorization) throws Exception {
    try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      URI uri = URI.create("http://127.0.0.1:" + company.server.port() + "/metrics");
      return client.send(
          HttpRequest.newBuilder(uri).header("Authorization", authorization).build(),
          HttpResponse.BodyHandlers.ofString());
    }
  }

  private static String audit() throws Exception {
    return Files.readString(company.server.home().resolve("logs/audit.log"));
  }
}
