package dev.skep.server.auth;

import dev.skep.registry.AccountCatalog;
import dev.skep.registry.Catalog;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.SecretFile;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Setting;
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
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A server's means of deciding who may do what.
 *
 * @param grammar the statements on roles and users
 */
public record Security(
    Authenticator authenticator,
    Optional<Kerberos> kerberos,
    Optional<OpenId> openId,
    HttpLogin http,
    Audit audit,
    Optional<Tls> tls,
    Grammar grammar) {

  /** Refuses settings that would expose passwords, and creates the first admin. */
  public static Security open(
      Settings settings,
      Home home,
      Catalog catalog,
      Map<String, String> hadoop,
      InstantSource clock)
      throws IOException {
    Optional<Tls> tls = Tls.of(settings);
    checkExposure(settings, tls.isPresent());
    checkWhole(settings);
    Audit audit = audit(home, clock);
    Accounts accounts = accounts(settings, home, catalog, audit);
    Authenticator authenticator = Authenticator.TRUSTING;
    Optional<Kerberos> kerberos = Optional.empty();
    Optional<OpenId> openId = Optional.empty();
    if (settings.get(ServerSettings.AUTH_ENABLED)) {
      var directory =
          address(settings, AuthSettings.LDAP_URL).map(url -> new LdapDirectory(url, settings));
      var identities = new Identities(settings, accounts, directory, audit);
      authenticator =
          new PasswordAuthenticator(
              accounts, identities, directory, new LoginThrottle(Thread::sleep), audit);
      kerberos =
          settings
              .get(AuthSettings.KERBEROS_PRINCIPAL)
              .map(principal -> new Kerberos(principal, settings, hadoop, identities));
      openId =
          address(settings, AuthSettings.OIDC_ISSUER)
              .map(issuer -> new OpenId(issuer, settings, identities));
      accounts.createFirstAdmin(
          () ->
              SecretFile.read(settings, AuthSettings.FIRST_PASSWORD_FILE)
                  .orElseGet(PasswordHash::randomText));
    }
    var http = new HttpLogin(authenticator, kerberos, openId, tls.isPresent());
    return new Security(
        authenticator, kerberos, openId, http, audit, tls, new UserGrammar(accounts));
  }

  /** Files outside the home and {@code conf} that statements and user code must not reach. */
  public static List<Path> secretPaths(Settings settings) {
    return Stream.of(
            CatalogSettings.STORE,
            CatalogSettings.PASSWORD_FILE,
            SparkSettings.SECRET_FILE,
            AuthSettings.FIRST_PASSWORD_FILE,
            AuthSettings.KERBEROS_KEYTAB,
            AuthSettings.LDAP_BIND_PASSWORD_FILE,
            AuthSettings.OIDC_SECRET_FILE,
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

  /** A part of a mechanism that is not switched on would be ignored. */
  private static void checkWhole(Settings settings) {
    for (Setting<? extends Optional<?>> main :
        List.of(AuthSettings.LDAP_URL, AuthSettings.KERBEROS_PRINCIPAL, AuthSettings.OIDC_ISSUER)) {
      String family = main.name().substring(0, main.name().indexOf('.') + 1);
      settings
          .family(family)
          .forEach(
              (key, value) -> {
                if (!value.isEmpty() && settings.get(main).isEmpty()) {
                  throw new StartupException(
                      family + key + " is set, but " + main.name() + " is not");
                }
              });
    }
  }

  /** The URL of a server that checks logins, which takes TLS unless it is on this machine. */
  private static Optional<URI> address(Settings settings, Setting<Optional<URI>> setting) {
    Optional<URI> given = settings.get(setting);
    given
        .filter(
            url -> !url.getScheme().endsWith("s") && !settings.get(AuthSettings.ALLOW_CLEARTEXT))
        .filter(url -> url.getHost() == null || !isLoopback(url.getHost()))
        .ifPresent(
            url -> {
              throw cleartext(url.toString(), "use " + url.getScheme() + "s://");
            });
    return given;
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
