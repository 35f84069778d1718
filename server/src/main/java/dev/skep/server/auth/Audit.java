package dev.skep.server.auth;

import dev.skep.server.session.Session;
import dev.skep.server.session.User;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The record of who did what. Details must hold no secret. */
@FunctionalInterface
public interface Audit {
  /** In the place of a user who is not known. */
  String UNKNOWN = "(unknown)";

  /**
   * Records what has happened.
   *
   * @param event such as {@code add-resource} or {@code drop-function}
   */
  default void record(String user, String event, String detail) {
    record(user, event, detail, Map.of());
  }

  /** The same, with lists of what it concerned. */
  void record(String user, String event, String detail, Map<String, List<String>> lists);

  /** Records that a protocol has opened a session. */
  default void login(Session session, InetAddress peer, String protocol) {
    User user = session.user();
    String proof =
        user.proxy() == null
            ? user.proof().name().toLowerCase(Locale.ROOT)
            : "proxy " + user.proxy().name();
    record(
        user.name(),
        "login",
        "from %s over %s, session %s, by %s"
            .formatted(peer.getHostAddress(), protocol, session.id(), proof));
  }
}
