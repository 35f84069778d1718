package dev.skep.server.auth;

import dev.skep.model.SkepException;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import java.net.InetAddress;
import java.util.Set;

/** Turns credentials into a user. */
@FunctionalInterface
public interface Authenticator {
  /** With {@code --no-auth}, the name is the user and every user is an admin. */
  Authenticator TRUSTING =
      (name, _, _) -> new User(name.isEmpty() ? "anonymous" : name, Role.ADMIN);

  /**
   * Cheap when the same credentials come again, so call it on every request. Blocks for a while
   * after repeated failures. Absent credentials are empty strings.
   *
   * @throws SkepException with {@code LOGIN_FAILED}
   */
  User authenticate(String name, String password, InetAddress peer);

  /** Throws {@code LOGIN_FAILED} if the user has been removed or demoted since logging in. */
  default void confirm(User user) {}

  /** A user who need not be connected, in the role that the name and these groups give now. */
  default User absent(String name, Set<String> groups) {
    return new User(name, Role.ADMIN);
  }

  /** The user for whom a proxy user asks to act. Throws {@code LOGIN_FAILED} if it may not. */
  default User actAs(User proxy, String name, InetAddress peer) {
    return new User(name, proxy.role(), Set.of(), User.Proof.PROXY, proxy);
  }
}
