package dev.skep.server.auth;

import dev.skep.server.session.Session;
import java.net.InetAddress;

/** The record of who did what. Details must hold no secret. */
@FunctionalInterface
public interface Audit {
  /**
   * Records what has happened.
   *
   * @param event such as {@code add-resource} or {@code drop-function}
   */
  void record(String user, String event, String detail);

  /** Records that a protocol has opened a session. */
  default void login(Session session, InetAddress peer, String protocol) {
    record(
        session.user().name(),
        "login",
        "from " + peer.getHostAddress() + " over " + protocol + ", session " + session.id());
  }
}
