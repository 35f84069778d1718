package dev.skep.server.metastore;

import com.google.common.base.Throwables;
import com.sun.security.auth.module.Krb5LoginModule;
import dev.skep.server.auth.AuthSettings;
import dev.skep.server.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import javax.security.auth.Subject;
import javax.security.auth.login.LoginException;
import javax.security.sasl.Sasl;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TTransport;

/**
 * The server's own Kerberos name: from its keytab, or else from its account's ticket. Each
 * connection gets a new ticket, so there is none to renew.
 */
record KerberosLogin(Optional<String> principal, Optional<Path> keytab) {
  static KerberosLogin of(Settings settings) {
    return new KerberosLogin(
        settings.get(AuthSettings.KERBEROS_PRINCIPAL), settings.get(AuthSettings.KERBEROS_KEYTAB));
  }

  /**
   * @param service the principal of the other side, in which {@code _HOST} stands for the host
   */
  TTransport signIn(TTransport socket, String service, String host) throws IOException {
    String[] parts = SecurityUtil.getServerPrincipal(service, host).split("[/@]");
    if (parts.length < 2) {
      throw new IOException(
          MetastoreSettings.FAMILY + "kerberos.principal must be like hive/_HOST@REALM");
    }
    try {
      return Subject.callAs(
          logIn(),
          () -> {
            var transport =
                new TSaslClientTransport(
                    "GSSAPI",
                    null,
                    parts[0],
                    parts[1],
                    Map.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true"),
                    null,
                    socket);
            transport.open();
            return transport;
          });
    } catch (LoginException | CompletionException e) {
      throw new IOException(
          "cannot sign in with Kerberos: " + Throwables.getRootCause(e).getMessage());
    }
  }

  private Subject logIn() throws IOException, LoginException {
    var subject = new Subject();
    var module = new Krb5LoginModule();
    module.initialize(
        subject,
        null,
        Map.of(),
        principal.isPresent() && keytab.isPresent()
            ? Map.of(
                "doNotPrompt",
                "true",
                "useKeyTab",
                "true",
                "keyTab",
                keytab.get().toString(),
                "principal",
                SecurityUtil.getServerPrincipal(principal.get(), ""))
            : Map.of("doNotPrompt", "true", "useTicketCache", "true"));
    module.login();
    module.commit();
    return subject;
  }
}
