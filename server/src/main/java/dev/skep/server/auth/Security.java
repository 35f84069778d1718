package dev.skep.server.auth;

import dev.skep.registry.AccountCatalog;
import dev.skep.registry.Catalog;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.SecretFile;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.SparkSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A server's means of deciding who may do what.
 *
 * @param grammar the statements on roles and users
 */
public record Security(
    Authenticator authenticator, Audit audit, Optional<Tls> tls, Grammar grammar) {

  /** Refuses settings that would expose passwords, and creates the first admin. */
  public static Security open(Settings settings, Home home, Catalog catalog, InstantSource clock)
      throws IOException {
    Optional<Tls> tls = Tls.of(settings);
    checkExposure(settings, tls.isPresent());
    Audit audit = audit(home, clock);
    Accounts accounts = accounts(settings, home, catalog, audit);
    Authenticator authenticator = Authenticator.TRUSTING;
    if (settings.get(ServerSettings.AUTH_ENABLED)) {
      var throttle = new LoginThrottle(Thread::sleep);
      authenticator = new PasswordAuthenticator(accounts, directory(settings), throttle, audit);
      accounts.createFirstAdmin(
          () ->
              SecretFile.read(settings, AuthSettings.FIRST_PASSWORD_FILE)
                  .orElseGet(PasswordHash::randomText));
    }
    return new Security(authenticator, audit, tls, new UserGrammar(accounts));
  }

  /** Files outside the home and {@code conf} that statements and user code must not reach. */
  public static List<Path> secretPaths(Settings settings) {
    return Stream.of(
            CatalogSettings.STORE,
            CatalogSettings.PASSWORD_FILE,
            SparkSettings.SECRET_FILE,
            AuthSettings.FIRST_PASSWORD_FILE,
            AuthSettings.TLS_CERTIFICATE,
            AuthSettings.TLS_KEY)
        .flatMap(setting -> settings.get(setting).stream())
        .toList();
  }

  public static Audit audit(Home home, InstantSource clock) throws IOException {
    return new AuditFile(Files.createDirectories(home.logs()).resolve("audit.log"), clock);
  }

  public static Accounts accounts(Settings settings, Home home, Catalog catalog, Audit audit) {
    return new Accounts(
        new AccountCatalog(catalog), settings.get(AuthSettings.ADMINS), home, audit);
  }

  private static void checkExposure(Settings settings, boolean encrypted) {
    String bind = settings.get(ServerSettings.BIND);

    if (!isLoopback(bind) && !encrypted && !settings.get(AuthSettings.ALLOW_CLEARTEXT)) {
      throw cleartext(bind, "set tls.certificate");
    }
  }

  private static Optional<LdapDirectory> directory(Settings settings) {
    Optional<URI> url = settings.get(AuthSettings.LDAP_URL);
    Optional<List<String>> patterns = settings.get(AuthSettings.LDAP_USER_PATTERNS);
    if (url.isPresent() != patterns.isPresent()) {
      throw new StartupException("Set both of ldap.url and ldap.user-dn-pattern, or neither");
    }
    if (url.isEmpty()) {
      return Optional.empty();
    }
    String host = url.get().getHost();
    if (url.get().getScheme().equals("ldap")
        && !settings.get(AuthSettings.ALLOW_CLEARTEXT)
        && (host == null || !isLoopback(host))) {
      throw cleartext(url.get().toString(), "use ldaps://");
    }
    return Optional.of(new LdapDirectory(url.get(), patterns.orElseThrow()));
  }

  private static boolean isLoopback(String host) {
    try {
      return Arrays.stream(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
    } catch (UnknownHostException e) {
      throw new StartupException("Unknown host " + host, e);
    }
  }

  private static StartupException cleartext(String address, String remedy) {
    return new StartupException(
        "Passwords would reach "
            + address
            + " in the clear: "
            + remedy
            + ", or accept that with "
            + AuthSettings.ALLOW_CLEARTEXT.name()
            + "=true");
  }
}
