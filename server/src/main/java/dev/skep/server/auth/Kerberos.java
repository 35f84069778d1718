package dev.skep.server.auth;

import com.google.common.base.Throwables;
import dev.skep.model.SkepException;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import dev.skep.server.session.User;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KeyTab;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslServer;
import org.apache.hadoop.security.authentication.util.KerberosName;
import org.apache.hadoop.security.authentication.util.KerberosUtil;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSCredential;
import org.ietf.jgss.GSSException;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.Oid;

/**
 * Accepts Kerberos tickets, by the JDK's GSS and SASL. Any key of the keytab serves, so that one
 * server answers as {@code HTTP/host} and under a balancer's name too. The KDC is never asked.
 */
public final class Kerberos {
  private static final String RULES = "hadoop.security.auth_to_local";

  private final Subject keys;
  private final String service;
  private final String protection;
  private final String rules;
  private final String ruleMechanism;
  private final Identities identities;

  /** A login over HTTP, and the token by which its client can check the server. */
  record Accepted(User user, byte[] reply) {}

  Kerberos(String principal, Settings settings, Map<String, String> hadoop, Identities identities) {
    Path file =
        settings
            .get(AuthSettings.KERBEROS_KEYTAB)
            .orElseThrow(() -> new StartupException("kerberos.principal needs kerberos.keytab"));
    KeyTab keytab = KeyTab.getUnboundInstance(file.toFile());
    this.keys = new Subject(false, Set.of(), Set.of(), Set.of(keytab));
    this.service = principal.split("[/@]", 2)[0];
    this.protection = settings.get(AuthSettings.KERBEROS_PROTECTION);
    this.rules =
        settings.get(AuthSettings.KERBEROS_RULES).orElse(hadoop.getOrDefault(RULES, "DEFAULT"));
    this.ruleMechanism = hadoop.getOrDefault(RULES + ".mechanism", KerberosName.MECHANISM_HADOOP);
    this.identities = identities;
    try {
      String own =
          principal.contains("_HOST")
              ? principal.replace("_HOST", KerberosUtil.getLocalHostName().toLowerCase(Locale.ROOT))
              : principal;
      if (keytab.getKeys(new KerberosPrincipal(own)).length == 0) {
        throw new StartupException(
            "kerberos.keytab: " + file + " cannot be read, or has no usable key of " + own);
      }
      applyRules();
    } catch (IOException | IllegalArgumentException e) {
      throw new StartupException(
          "Cannot use kerberos.principal and the auth_to_local rules: " + e.getMessage(), e);
    }
  }

  /** The server's side of SASL GSSAPI, which hands over the user once it knows them. */
  public SaslServer saslServer(InetAddress peer, Consumer<User> loggedIn) {
    return withKeys(
        peer,
        () ->
            Sasl.createSaslServer(
                "GSSAPI",
                service,
                null,
                Map.of(Sasl.QOP, protection),
                callbacks -> {
                  var request = (AuthorizeCallback) callbacks[0];
                  // The name that the client asks to act as gives no rights here.
                  loggedIn.accept(user(request.getAuthenticationID(), peer));
                  request.setAuthorized(true);
                }));
  }

  /** Takes a token of SPNEGO, or of plain Kerberos as Hive's driver sends it. */
  Accepted accept(byte[] token, InetAddress peer) {
    return withKeys(
        peer,
        () -> {
          GSSManager manager = GSSManager.getInstance();
          Oid[] mechanisms = {KerberosUtil.GSS_KRB5_MECH_OID, KerberosUtil.GSS_SPNEGO_MECH_OID};
          GSSContext context =
              manager.createContext(
                  manager.createCredential(
                      null,
                      GSSCredential.INDEFINITE_LIFETIME,
                      mechanisms,
                      GSSCredential.ACCEPT_ONLY));
          try {
            byte[] reply = context.acceptSecContext(token, 0, token.length);
            if (!context.isEstablished()) {
              throw new GSSException(GSSException.BAD_MECH);
            }
            return new Accepted(
                user(context.getSrcName().toString(), peer),
                Objects.requireNonNullElse(reply, new byte[0]));
          } finally {
            context.dispose();
          }
        });
  }

  /** Runs a step of a login, and words its failure. */
  private <T> T withKeys(InetAddress peer, Callable<T> step) {
    try {
      return Subject.callAs(keys, step);
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof SkepException known) {
        throw known;
      }
      throw identities.refuse(
          Audit.UNKNOWN,
          peer,
          "The Kerberos login failed: " + Throwables.getRootCause(cause).getMessage());
    }
  }

  private User user(String principal, InetAddress peer) {
    String name;
    try {
      synchronized (this) {
        applyRules();
        name = new KerberosName(principal).getShortName();
      }
    } catch (IOException | IllegalArgumentException e) {
      throw identities.refuse(
          principal, peer, "No auth_to_local rule gives a user for " + principal);
    }
    return identities.admit(name, User.Proof.KERBEROS, peer);
  }

  /** Hadoop keeps one set of rules for the process, which its file systems may have replaced. */
  private void applyRules() {
    KerberosName.setRules(rules);
    KerberosName.setRuleMechanism(ruleMechanism);
  }
}
