package dev.skep.tests.security;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.sdk.OperationType;
import dev.skep.tests.Ports;
import dev.skep.tests.SkepServer;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.security.auth.Subject;
import org.apache.kerby.kerberos.kerb.client.JaasKrbUtil;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/**
 * A server beside a KDC, a directory and an OpenID Connect provider. In the directory, ann and hue
 * are developers, bob is a reader, boss is an admin, and eve is in no group.
 */
public final class Company implements AutoCloseable {
  static final String PRINCIPAL = "skep/localhost@EXAMPLE.COM";

  public final SkepServer server;
  final Provider provider = new Provider();
  private final SimpleKdcServer kdc = new SimpleKdcServer();
  private final InMemoryDirectoryServer directory;
  private final Path folder;

  public Company(Path folder) throws Exception {
    this.folder = folder;
    kdc.setWorkDir(folder.toFile());
    kdc.setKdcHost("127.0.0.1");
    kdc.setAllowUdp(false);
    kdc.setKdcTcpPort(Ports.free());
    kdc.init();
    kdc.start();
    // MIT's library, which a browser uses, would otherwise ask the DNS about the realm.
    Path config = folder.resolve("krb5.conf");
    Files.writeString(
        config,
        Files.readString(config)
            .replace(
                "[libdefaults]",
                "[libdefaults]\ndns_lookup_kdc = false\ndns_canonicalize_hostname = false"));
    kdc.createAndExportPrincipals(
        folder.resolve("skep.keytab").toFile(),
        "skep/localhost",
        "HTTP/localhost",
        "HTTP/127.0.0.1");
    // As on a cluster's machines. Without it, Hive's driver looks for no ticket.
    Files.writeString(
        folder.resolve("core-site.xml"),
        "<configuration><property><name>hadoop.security.authentication</name><value>kerberos</value></property></configuration>");
    directory = startDirectory();
    Files.writeString(
        Files.createDirectory(folder.resolve("conf")).resolve("skep.properties"),
        """
        kerberos.principal = %s
        kerberos.keytab = %s
        hadoop.hadoop.security.auth_to_local = RULE:[2:$1/$2](etl/.*)s/.*/bob/ RULE:[1:$1@$0](.*@EXAMPLE.COM)s/@.*//
        ldap.url = ldap://127.0.0.1:%d
        ldap.user-dn-pattern = uid=%%s,dc=test
        ldap.base-dn = dc=test
        ldap.bind-dn = uid=eve,dc=test
        ldap.bind-password-file = %s
        oidc.issuer = %s
        oidc.client-id = skep
        oidc.client-secret-file = %s
        oidc.groups-claim = realm.groups
        auth.admin-groups = bosses
        auth.developer-groups = builders
        auth.reader-groups = staff
        auth.proxy-users = hue
        worker.allow-unconfined-developers = true
        """
            .formatted(
                PRINCIPAL,
                folder.resolve("skep.keytab"),
                directory.getListenPort(),
                Files.writeString(folder.resolve("ldap.password"), "pw"),
                provider.issuer(),
                Files.writeString(folder.resolve("oidc.secret"), Provider.SECRET)));
    server =
        SkepServer.unstarted(
            launch -> {
              launch.environment().put("SKEP_CONF", folder.resolve("conf").toString());
              launch.environment().put("SKEP_JAVA_OPTS", configOption());
            });
    server.restart();
  }

  /** The environment of a program whose user has run kinit. */
  public Map<String, String> environmentOf(String principal) throws Exception {
    return Map.of(
        "KRB5CCNAME",
        ticketCache(principal).toString(),
        "KRB5_CONFIG",
        folder.resolve("krb5.conf").toString(),
        "JAVA_TOOL_OPTIONS",
        configOption() + " -Xbootclasspath/a:" + folder);
  }

  <T> T as(String principal, Callable<T> action) throws Exception {
    return Subject.callAs(
        JaasKrbUtil.loginUsingTicketCache(principal, ticketCache(principal).toFile()), action);
  }

  Path keytab() {
    return folder.resolve("skep.keytab");
  }

  @Override
  public void close() throws Exception {
    try (server;
        provider;
        directory) {
      kdc.stop();
    }
  }

  private String configOption() {
    return "-Djava.security.krb5.conf=" + folder.resolve("krb5.conf");
  }

  private Path ticketCache(String principal) throws Exception {
    Path cache = folder.resolve(principal.replace('/', '-') + ".tickets");
    if (!Files.exists(cache)) {
      kdc.createPrincipal(principal, "pw");
      kdc.getKrbClient()
          .storeTicket(kdc.getKrbClient().requestTgt(principal, "pw"), cache.toFile());
    }
    return cache;
  }

  private static InMemoryDirectoryServer startDirectory() throws Exception {
    var config = new InMemoryDirectoryServerConfig("dc=test");
    config.setSchema(null);
    config.setAuthenticationRequiredOperationTypes(OperationType.SEARCH);
    config.setListenerConfigs(
        InMemoryListenerConfig.createLDAPConfig("ldap", InetAddress.getLoopbackAddress(), 0, null));
    var directory = new InMemoryDirectoryServer(config);
    directory.add("dn: dc=test", "objectClass: domain");
    for (String name : List.of("ann", "bob", "boss", "hue", "eve")) {
      directory.add("dn: uid=" + name + ",dc=test", "uid: " + name, "userPassword: pw");
    }
    directory.add("dn: cn=Builders,dc=test", "member: uid=ann,dc=test", "member: uid=hue,dc=test");
    directory.add("dn: cn=bosses,dc=test", "uniqueMember: uid=boss,dc=test");
    directory.add("dn: cn=staff,dc=test", "memberUid: bob");
    directory.startListening();
    return directory;
  }
}
