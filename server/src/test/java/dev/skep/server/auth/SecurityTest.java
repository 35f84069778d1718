package dev.skep.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import dev.skep.registry.Catalog;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecurityTest {
  private static final InetAddress HERE = InetAddress.getLoopbackAddress();

  @TempDir Path root;
  private Home home;
  private Catalog catalog;
  private Accounts accounts;

  @BeforeEach
  void openCatalog() {
    home = new Home(root);
    catalog = Catalog.sqlite(home.catalog());
    accounts = Security.accounts(new Settings(Map.of()), home, catalog, (_, _, _, _) -> {});
  }

  @AfterEach
  void closeCatalog() {
    catalog.close();
  }

  @Test
  void theFirstStartMakesAnAdminOnce() throws IOException {
    open(Map.of());
    String password = Files.readString(home.adminPassword()).strip();
    assertThat(Files.getPosixFilePermissions(home.adminPassword()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(open(Map.of()).authenticate("admin", password, HERE))
        .isEqualTo(new User("admin", Role.ADMIN));
    assertThat(accounts.find("admin").orElseThrow().passwordHash()).doesNotContain(password);
  }

  @Test
  void aChangeToAnAccountOutranksARememberedLogin() throws IOException {
    accounts.add("test", "Ann", Role.ADMIN, "first é");
    Authenticator authenticator = open(Map.of());
    User ann = authenticator.authenticate("ANN", "first é", HERE);
    assertThat(ann).isEqualTo(new User("ann", Role.ADMIN));

    accounts.setRole("test", "ann", Role.READER);
    assertThatThrownBy(() -> authenticator.confirm(ann)).hasMessageContaining("lower role");
    accounts.setPassword("test", "ann", "second");
    assertThatThrownBy(() -> authenticator.authenticate("ann", "first é", HERE))
        .hasMessage("Wrong user name or password");
    assertThat(authenticator.authenticate("ann", "second", HERE).role()).isEqualTo(Role.READER);
    accounts.remove("test", "ann");
    assertThatThrownBy(() -> authenticator.authenticate("ann", "second", HERE))
        .hasMessage("Wrong user name or password");
    assertThat(Files.readString(home.logs().resolve("audit.log")))
        .contains("\"user\":\"ann\",\"event\":\"login-failed\"")
        .doesNotContain("first", "second");
  }

  @Test
  void aDirectoryChecksThoseWithNoPasswordHere() throws Exception {
    var config = new InMemoryDirectoryServerConfig("dc=test");
    config.setSchema(null);
    config.setListenerConfigs(InMemoryListenerConfig.createLDAPConfig("ldap", HERE, 0, null));
    accounts.add("test", "root", Role.ADMIN, "local");
    accounts.add("test", "dev", Role.DEVELOPER, null);
    Authenticator authenticator;
    try (var directory = new InMemoryDirectoryServer(config)) {
      directory.add("dn: dc=test", "objectClass: domain");
      for (String name : new String[] {"ann", "dev", "boss", "root", "late"}) {
        directory.add("dn: uid=" + name + ",dc=test", "objectClass: top", "userPassword: pw");
      }
      directory.startListening();
      authenticator =
          open(
              Map.of(
                  "ldap.url", "ldap://127.0.0.1:" + directory.getListenPort(),
                  "ldap.user-dn-pattern", "cn=%s,dc=test:uid=%s,dc=test",
                  "hive.users.in.admin.role", "Boss"));
      assertThat(authenticator.authenticate("ann", "pw", HERE).role()).isEqualTo(Role.READER);
      assertThat(authenticator.authenticate("dev", "pw", HERE).role()).isEqualTo(Role.DEVELOPER);
      assertThat(authenticator.authenticate("boss", "pw", HERE).role()).isEqualTo(Role.ADMIN);
      assertThatThrownBy(() -> authenticator.authenticate("ann", "no", HERE))
          .hasMessageContaining("Wrong");
      assertThatThrownBy(() -> authenticator.authenticate("ann", "", HERE))
          .hasMessageContaining("required");
      assertThatThrownBy(() -> authenticator.authenticate("Root", "pw", HERE))
          .hasMessageContaining("Wrong");
    }
    assertThatThrownBy(() -> authenticator.authenticate("late", "pw", HERE))
        .hasMessageContaining("cannot be reached");
    assertThat(authenticator.authenticate("root", "local", HERE).role()).isEqualTo(Role.ADMIN);
  }

  @Test
  void passwordsLeaveLoopbackInTheClearOnlyIfTheOperatorSaysSo() throws IOException {
    assertThatThrownBy(() -> open(Map.of("bind", "0.0.0.0")))
        .hasMessageContainingAll("tls.certificate", "auth.allow-cleartext=true");
    assertThatThrownBy(
            () -> open(Map.of("ldap.url", "ldap://192.0.2.1", "ldap.user-dn-pattern", "uid=%s")))
        .hasMessageContaining("ldaps://");
    assertThat(open(Map.of("bind", "0.0.0.0", "auth.allow-cleartext", "true")))
        .isInstanceOf(PasswordAuthenticator.class);
  }

  @Test
  void halfAMechanismStopsTheStart() {
    Map.of(
            Map.of("kerberos.keytab", "k"), "kerberos.keytab is set, but kerberos.principal is not",
            Map.of("kerberos.principal", "skep/h@R", "kerberos.keytab", "none"),
                "no usable key of skep/h@R",
            Map.of("ldap.base-dn", "dc=test"), "ldap.url is not",
            Map.of("oidc.issuer", "https://example.com"), "oidc.client-id",
            Map.of("oidc.issuer", "http://192.0.2.1", "oidc.client-id", "c"), "use https://")
        .forEach(
            (settings, reason) ->
                assertThatThrownBy(() -> open(settings)).hasMessageContaining(reason));
  }

  @Test
  void aProxyReachesOnlyTheSessionsThatItOpened() {
    User ann = new User("ann", Role.ADMIN);
    User hue = new User("hue", Role.READER);
    User annByHue = Authenticator.TRUSTING.actAs(hue, "ann", HERE);
    assertThat(List.of(ann, hue, annByHue)).allMatch(user -> user.mayUseSessionOf(annByHue));
    assertThat(List.of(hue, annByHue)).noneMatch(user -> user.mayUseSessionOf(ann));
    assertThat(annByHue.mayUseSessionOf(hue)).isFalse();
  }

  private Authenticator open(Map<String, String> settings) throws IOException {
    return Security.open(new Settings(settings), home, catalog, Map.of(), InstantSource.system())
        .authenticator();
  }
}
