package dev.skep.server.session;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Locale;

/** Someone who has logged in. */
public record User(String name, Role role) {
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
