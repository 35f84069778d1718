package dev.skep.server.auth;

import dev.skep.server.config.Setting;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Who may log in, and how their passwords travel. */
public final class AuthSettings {
  /** Lets passwords cross other addresses than loopback without TLS. */
  public static final Setting<Boolean> ALLOW_CLEARTEXT =
      Setting.flag("auth.allow-cleartext", false);

  /** The first admin's password, in place of a random one. */
  public static final Setting<Optional<Path>> FIRST_PASSWORD_FILE =
      Setting.optionalPath("auth.first-password-file");

  public static final Setting<List<String>> ADMINS = Setting.list("hive.users.in.admin.role", "");
  public static final Setting<Optional<URI>> LDAP_URL =
      new Setting<>("ldap.url", "", AuthSettings::ldapUrl).optional();

  /** Separated by colons, as in Hive, because a name holds commas. */
  public static final Setting<Optional<List<String>>> LDAP_USER_PATTERNS =
      new Setting<>("ldap.user-dn-pattern", "", AuthSettings::patterns).optional();

  /** Where users are searched for. Without it, the directory is not asked for groups. */
  static final Setting<Optional<String>> LDAP_BASE = Setting.optionalText("ldap.base-dn");

  static final Setting<Optional<String>> LDAP_GROUP_BASE =
      Setting.optionalText("ldap.group-base-dn");
  static final Setting<String> LDAP_USER_FILTER =
      Setting.text("ldap.user-filter", "(|(uid={0})(sAMAccountName={0}))");
  static final Setting<String> LDAP_GROUP_FILTER =
      Setting.text("ldap.group-filter", "(|(member={1})(uniqueMember={1})(memberUid={0}))");
  static final Setting<Optional<String>> LDAP_BIND_NAME = Setting.optionalText("ldap.bind-dn");
  static final Setting<Optional<Path>> LDAP_BIND_PASSWORD_FILE =
      Setting.optionalPath("ldap.bind-password-file");

  static final Setting<List<String>> ADMIN_GROUPS = Setting.list("auth.admin-groups", "");
  static final Setting<List<String>> DEVELOPER_GROUPS = Setting.list("auth.developer-groups", "");
  static final Setting<List<String>> READER_GROUPS = Setting.list("auth.reader-groups", "");
  static final Setting<List<String>> PROXY_USERS = Setting.list("auth.proxy-users", "");

  public static final Setting<Optional<String>> KERBEROS_PRINCIPAL =
      Setting.optionalText("kerberos.principal");
  public static final Setting<Optional<Path>> KERBEROS_KEYTAB =
      Setting.optionalPath("kerberos.keytab");
  static final Setting<Optional<String>> KERBEROS_RULES =
      Setting.optionalText("kerberos.auth-to-local");
  static final Setting<String> KERBEROS_PROTECTION =
      new Setting<>("kerberos.protection", "auth-conf,auth-int,auth", AuthSettings::protection);

  static final Setting<Optional<URI>> OIDC_ISSUER =
      new Setting<>("oidc.issuer", "", AuthSettings::issuer).optional();
  static final Setting<Optional<String>> OIDC_CLIENT = Setting.optionalText("oidc.client-id");
  static final Setting<Optional<Path>> OIDC_SECRET_FILE =
      Setting.optionalPath("oidc.client-secret-file");
  static final Setting<List<String>> OIDC_AUDIENCES = Setting.list("oidc.audiences", "");
  static final Setting<String> OIDC_SCOPES = Setting.text("oidc.scopes", "profile email");
  static final Setting<String> OIDC_USER_CLAIM = Setting.text("oidc.user-claim", "sub");
  static final Setting<String> OIDC_GROUPS_CLAIM = Setting.text("oidc.groups-claim", "groups");

  public static final Setting<Optional<Path>> TLS_CERTIFICATE =
      Setting.optionalPath("tls.certificate");
  public static final Setting<Optional<Path>> TLS_KEY = Setting.optionalPath("tls.key");
  public static final Setting<String> TLS_PASSWORD = Setting.text("tls.password", "");

  private AuthSettings() {}

  private static String protection(String text) {
    if (!text.matches("auth(-int|-conf)?( *, *auth(-int|-conf)?)*")) {
      throw new IllegalArgumentException(
          "expected auth, auth-int or auth-conf, or several with commas between");
    }
    return text;
  }

  private static URI issuer(String text) {
    if (!text.matches("https?://[^@?#\\s]+")) {
      throw new IllegalArgumentException(
          "expected a URL such as https://login.example.com/realms/main");
    }
    return URI.create(text);
  }

  private static URI ldapUrl(String text) {
    if (!text.matches("ldaps?://[^/@\\s]+/?")) {
      throw new IllegalArgumentException("expected ldap://HOST:PORT or ldaps://HOST:PORT");
    }
    return URI.create(text);
  }

  private static List<String> patterns(String text) {
    List<String> patterns = List.of(text.split(":"));
    if (!patterns.stream().allMatch(pattern -> pattern.contains(LdapDirectory.USER))) {
      throw new IllegalArgumentException(
          "expected a name such as uid=" + LdapDirectory.USER + ",ou=people,dc=example");
    }
    return patterns;
  }
}
