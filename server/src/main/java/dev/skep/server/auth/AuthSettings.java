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

  public static final Setting<Optional<Path>> TLS_CERTIFICATE =
      Setting.optionalPath("tls.certificate");
  public static final Setting<Optional<Path>> TLS_KEY = Setting.optionalPath("tls.key");
  public static final Setting<String> TLS_PASSWORD = Setting.text("tls.password", "");

  private AuthSettings() {}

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
