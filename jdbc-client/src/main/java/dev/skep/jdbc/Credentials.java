package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSCredential;
import org.ietf.jgss.GSSException;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.GSSName;
import org.ietf.jgss.Oid;

/** What a connection logs in with: a Kerberos ticket, a token, or a name and password. */
final class Credentials {
  private static final String LOGIN_FAILED = "28000";
  private static final String KERBEROS = "1.2.840.113554.1.2.2";
  private static final String KERBEROS_PRINCIPAL = "1.2.840.113554.1.2.2.1";

  private Credentials() {}

  /** The value of an Authorization header. One with a ticket serves for a single request. */
  static String authorization(ConnectionOptions options) throws SQLException {
    if (!options.get("principal").isEmpty()) {
      String service =
          options.get("principal").replace("_HOST", options.host.toLowerCase(Locale.ROOT));
      return "Negotiate " + Base64.getEncoder().encodeToString(ticketFor(service));
    }
    if (!options.get("jwt").isEmpty()) {
      return "Bearer " + options.get("jwt").strip();
    }
    return "Basic "
        + Base64.getEncoder()
            .encodeToString((options.get("user") + ":" + options.get("password")).getBytes(UTF_8));
  }

  /** From the Subject that the caller runs as, or else from the cache that kinit fills. */
  @SuppressWarnings("removal") // Java 11 has no Subject.callAs.
  private static byte[] ticketFor(String service) throws SQLException {
    try {
      if (hasOwnTicket()) {
        return initiate(service);
      }
      LoginContext cache = new LoginContext("", null, null, new TicketCache());
      cache.login();
      return Subject.doAs(
          cache.getSubject(), (PrivilegedExceptionAction<byte[]>) () -> initiate(service));
    } catch (LoginException e) {
      throw Errors.of(LOGIN_FAILED, "There is no Kerberos ticket; run kinit", e);
    } catch (GSSException | PrivilegedActionException e) {
      Throwable cause = e instanceof GSSException ? e : e.getCause();
      throw Errors.of(
          LOGIN_FAILED, "Cannot get a Kerberos ticket for " + service + ": " + cause, e);
    }
  }

  private static boolean hasOwnTicket() {
    try {
      GSSManager.getInstance()
          .createCredential(
              null, GSSCredential.DEFAULT_LIFETIME, new Oid(KERBEROS), GSSCredential.INITIATE_ONLY);
      return true;
    } catch (GSSException e) {
      return false;
    }
  }

  private static byte[] initiate(String service) throws GSSException {
    GSSManager manager = GSSManager.getInstance();
    GSSName name = manager.createName(service, new Oid(KERBEROS_PRINCIPAL));
    GSSContext context =
        manager.createContext(name, new Oid(KERBEROS), null, GSSContext.DEFAULT_LIFETIME);
    try {
      context.requestMutualAuth(false);
      return context.initSecContext(new byte[0], 0, 0);
    } finally {
      context.dispose();
    }
  }

  private static final class TicketCache extends Configuration {
    @Override
    public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
      return new AppConfigurationEntry[] {
        new AppConfigurationEntry(
            "com.sun.security.auth.module.Krb5LoginModule",
            LoginModuleControlFlag.REQUIRED,
            Map.of("useTicketCache", "true", "doNotPrompt", "true"))
      };
    }
  }
}
