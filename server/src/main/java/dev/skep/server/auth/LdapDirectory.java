package dev.skep.server.auth;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.config.SecretFile;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.naming.AuthenticationException;
import javax.naming.Context;
import javax.naming.NameNotFoundException;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.PartialResultException;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;
import javax.naming.directory.SearchControls;
import javax.naming.directory.SearchResult;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a password by binding to a directory as its user, and finds a user's groups there. */
@SuppressWarnings({"JdkObsolete", "BanJNDI"}) // JNDI takes a Hashtable; no object is asked for.
final class LdapDirectory {
  static final String USER = "%s";

  /** How long the directory's answers are remembered. */
  static final Duration MEMORY = Duration.ofMinutes(1);

  private static final Logger LOG = LoggerFactory.getLogger(LdapDirectory.class);
  private static final String TIMEOUT_MILLIS = "5000";

  private final URI url;
  private final List<String> patterns;
  private final Optional<String> base;
  private final Optional<String> groupBase;
  private final String userFilter;
  private final String groupFilter;
  private final String searcher;
  private final String searchersPassword;
  private final Cache<String, Set<String>> groups =
      CacheBuilder.newBuilder().maximumSize(100_000).expireAfterWrite(MEMORY).build();

  LdapDirectory(URI url, Settings settings) {
    this.url = url;
    this.patterns = settings.get(AuthSettings.LDAP_USER_PATTERNS).orElse(List.of());
    this.base = settings.get(AuthSettings.LDAP_BASE);
    this.groupBase = settings.get(AuthSettings.LDAP_GROUP_BASE);
    this.userFilter = settings.get(AuthSettings.LDAP_USER_FILTER);
    this.groupFilter = settings.get(AuthSettings.LDAP_GROUP_FILTER);
    this.searcher = settings.get(AuthSettings.LDAP_BIND_NAME).orElse("");
    this.searchersPassword =
        SecretFile.read(settings, AuthSettings.LDAP_BIND_PASSWORD_FILE).orElse("");
    if (patterns.isEmpty() && base.isEmpty()) {
      throw new StartupException(
          "ldap.url needs ldap.user-dn-pattern for passwords, or ldap.base-dn for groups");
    }
    if (searcher.isEmpty() != searchersPassword.isEmpty()) {
      throw new StartupException(
          "Set both of ldap.bind-dn and ldap.bind-password-file, or neither");
    }
  }

  boolean checksPasswords() {
    return !patterns.isEmpty();
  }

  boolean accepts(String name, String password) {
    // Directories take an empty password for an anonymous bind, which succeeds.
    return !password.isEmpty()
        && patterns.stream()
            .anyMatch(pattern -> binds(pattern.replace(USER, Rdn.escapeValue(name)), password));
  }

  /** The groups that list the user, each by the first part of its name, such as its {@code cn}. */
  Set<String> groupsOf(String name) {
    Set<String> found = base.isEmpty() ? Set.of() : groups.getIfPresent(name);
    if (found == null) {
      try {
        found = searchGroups(name, base.orElseThrow());
      } catch (NamingException e) {
        throw unreachable(e);
      }
      groups.put(name, found);
    }
    return found;
  }

  private boolean binds(String principal, String password) {
    try {
      connect(principal, password).close();
      return true;
    } catch (AuthenticationException | NameNotFoundException e) {
      return false;
    } catch (NamingException e) {
      throw unreachable(e);
    }
  }

  private Set<String> searchGroups(String name, String userBase) throws NamingException {
    DirContext context = connect(searcher, searchersPassword);
    try {
      Set<String> names = new HashSet<>();
      List<SearchResult> users = search(context, userBase, userFilter, name);
      if (users.size() > 1) {
        throw new NamingException("ldap.user-filter finds several entries for " + name);
      }
      for (SearchResult user : users) {
        for (SearchResult group :
            search(
                context,
                groupBase.orElse(userBase),
                groupFilter,
                name,
                user.getNameInNamespace())) {
          names.add(
              new LdapName(group.getNameInNamespace()).getRdns().getLast().getValue().toString());
        }
      }
      return names;
    } finally {
      context.close();
    }
  }

  /** JNDI escapes the arguments. No attribute is asked for, so no object can be sent. */
  private static List<SearchResult> search(
      DirContext context, String base, String filter, Object... arguments) throws NamingException {
    var controls =
        new SearchControls(SearchControls.SUBTREE_SCOPE, 0, 0, new String[0], false, false);
    List<SearchResult> found = new ArrayList<>();
    try {
      NamingEnumeration<SearchResult> results =
          context.search(new LdapName(base), filter, arguments, controls);
      while (results.hasMore()) {
        found.add(results.next());
      }
    } catch (PartialResultException _) {
      // Active Directory ends a search of its root with referrals, which are not followed.
    }
    return found;
  }

  private DirContext connect(String principal, String password) throws NamingException {
    return new InitialDirContext(
        new Hashtable<>(
            Map.ofEntries(
                Map.entry(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory"),
                Map.entry(Context.PROVIDER_URL, url.toString()),
                Map.entry(Context.SECURITY_AUTHENTICATION, principal.isEmpty() ? "none" : "simple"),
                Map.entry(Context.SECURITY_PRINCIPAL, principal),
                Map.entry(Context.SECURITY_CREDENTIALS, password),
                Map.entry("com.sun.jndi.ldap.connect.timeout", TIMEOUT_MILLIS),
                Map.entry("com.sun.jndi.ldap.read.timeout", TIMEOUT_MILLIS))));
  }

  private SkepException unreachable(NamingException failure) {
    LOG.warn("The LDAP directory at {} cannot check logins: {}", url, failure.toString());
    return new SkepException(
        ErrorCode.LOGIN_FAILED,
        "The LDAP directory cannot be reached or searched; see the server's log",
        failure);
  }
}
