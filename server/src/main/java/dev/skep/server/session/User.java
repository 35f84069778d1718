package dev.skep.server.session;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Someone who has logged in.
 *
 * @param groups in lower case, as the directory or the token named them at the login
 * @param proxy the user who acts for this one, if any
 */
public record User(String name, Role role, Set<String> groups, Proof proof, @Nullable User proxy) {
  /** What showed who the user is. */
  public enum Proof {
    PASSWORD,
    LDAP,
    KERBEROS,
    TOKEN,
    PROXY
  }

  public User(String name, Role role) {
    this(name, role, Set.of(), Proof.PASSWORD, null);
  }

  public User withRole(Role other) {
    return new User(name, other, groups, proof, proxy);
  }

  /**
   * Whether this login may use a session of that one. A proxy reaches only those that it opened.
   */
  public boolean mayUseSessionOf(User owner) {
    String opener = owner.proxy == null ? null : owner.proxy.name;
    return proxy == null
        ? name.equals(owner.name) || name.equals(opener)
        : name.equals(owner.name) && proxy.name.equals(opener);
  }

  public boolean has(Role needed) {
    return role.includes(needed);
  }

  /** Whether this user may see and end the sessions and statements of that one. */
  public boolean oversees(String user) {
    return has(Role.ADMIN) || name.equals(user);
  }

  /** Refuses an action, such as "ADD JAR", that needs a higher role. */
  public void require(Role needed, String action) {
    if (!has(needed)) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          String.format(
              "%s needs the %s role, and user %s has the %s role",
              action,
              needed.name().toLowerCase(Locale.ROOT),
              name,
              role.name().toLowerCase(Locale.ROOT)));
    }
  }
}
