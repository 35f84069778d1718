package dev.skep.server.auth;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.net.URI;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import javax.naming.AuthenticationException;
import javax.naming.Context;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.directory.InitialDirContext;
import javax.naming.ldap.Rdn;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks a password by binding to a directory as its user.
 *
 * @param patterns the names to try, in which {@code %s} stands for the user's name
 */
record LdapDirectory(URI url, List<String> patterns) {
  static final String USER = "%s";

  private static final Logger LOG = LoggerFactory.getLogger(LdapDirectory.class);
  private static final String TIMEOUT_MILLIS = "5000";

  boolean accepts(String name, String password) {
    // Directories take an empty password for an anonymous bind, which succeeds.
    return !password.isEmpty()
        && patterns.stream()
            .anyMatch(pattern -> binds(pattern.replace(USER, Rdn.escapeValue(name)), password));
  }

  @SuppressWarnings({"JdkObsolete", "BanJNDI"}) // JNDI takes a Hashtable; nothing is looked up.
  private boolean binds(String principal, String password) {
    Map<String, String> environment =
        Map.ofEntries(
            Map.entry(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory"),
            Map.entry(Context.PROVIDER_URL, url.toString()),
            Map.entry(Context.SECURITY_AUTHENTICATION, "simple"),
            Map.entry(Context.SECURITY_PRINCIPAL, principal),
            Map.entry(Context.SECURITY_CREDENTIALS, password),
            Map.entry("com.sun.jndi.ldap.connect.timeout", TIMEOUT_MILLIS),
            Map.entry("com.sun.jndi.ldap.read.timeout", TIMEOUT_MILLIS));
    try {
      new InitialDirContext(new Hashtable<>(environment)).close();
      return true;
    } catch (AuthenticationException | NameNotFoundException e) {
      return false;
    } catch (NamingException e) {
      LOG.warn("The LDAP directory at {} cannot check logins: {}", url, e.toString());
      throw new SkepException(
          ErrorCode.LOGIN_FAILED, "The LDAP directory cannot be reached; see the server's log", e);
    }
  }
}
