package dev.skep.tests.metastore;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Ports;
import dev.skep.tests.SkepServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class KerberizedMetastoreTest {
  private static final String HIVE = "hive/localhost@EXAMPLE.COM";

  @Test
  void theServerSignsInFromItsKeytab(@TempDir Path folder) throws Exception {
    var kdc = new SimpleKdcServer();
    kdc.setWorkDir(folder.toFile());
    kdc.setKdcHost("127.0.0.1");
    kdc.setAllowUdp(false);
    kdc.setKdcTcpPort(Ports.free());
    kdc.init();
    kdc.start();
    Path keytab = folder.resolve("keytab");
    kdc.createAndExportPrincipals(keytab.toFile(), "hive/localhost", "skep/localhost");
    String config = "-Djava.security.krb5.conf=" + folder.resolve("krb5.conf");
    var secured =
        Map.of(
            "hadoop.security.authentication",
            "kerberos",
            "hive.metastore.sasl.enabled",
            "true",
            "hive.metastore.kerberos.principal",
            HIVE,
            "hive.metastore.kerberos.keytab.file",
            keytab.toString(),
            "hadoop.proxyuser.hive.hosts",
            "*",
            "hadoop.proxyuser.hive.users",
            "*",
            RealMetastore.JAVA_OPTION,
            config);
    try (var metastore = new RealMetastore("4.0.1", folder.resolve("metastore"), secured);
        var server =
            SkepServer.unstarted(
                launch -> launch.environment().put("SKEP_JAVA_OPTS", config),
                "--set=hive.metastore.uris=" + metastore.uri(),
                "--set=hive.metastore.sasl.enabled=true",
                "--set=hive.metastore.kerberos.principal=" + HIVE,
                "--set=metastore.writable=default",
                "--set=kerberos.principal=skep/localhost@EXAMPLE.COM",
                "--set=kerberos.keytab=" + keytab)) {
      server.restart();
      try (Connection connection = server.connect("admin", server.adminPassword())) {
        run(connection, "CREATE TABLE secured AS SELECT 7 AS n");
        assertThat(row(connection, "SELECT * FROM secured")).isEqualTo("7");
      }
      assertThat(metastore.warehouse().resolve("secured")).isNotEmptyDirectory();
    } finally {
      kdc.stop();
    }
  }
}
