package dev.skep.server.hive2;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Authenticator;
import dev.skep.server.auth.Kerberos;
import dev.skep.server.auth.Security;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.session.User;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Who is calling: a binary connection, or one HTTP request. Its calls come one at a time. */
final class Caller {
  private final Authenticator authenticator;
  private final Optional<Kerberos> kerberos;
  private final InetAddress peer;
  private final BooleanSupplier hasLeft;
  private final Map<String, Session> opened = new HashMap<>();
  private volatile @Nullable User user;
  private @Nullable Session lastSession;
  private boolean transportLoggedIn;

  Caller(Security security, SocketAddress peer, BooleanSupplier hasLeft) {
    this.authenticator = security.authenticator();
    this.kerberos = security.kerberos();
    this.peer = ((InetSocketAddress) peer).getAddress();
    this.hasLeft = hasLeft;
  }

  InetAddress peer() {
    return peer;
  }

  Optional<Kerberos> kerberos() {
    return kerberos;
  }

  /** Logs in as the transport has proved, which holds for all of its sessions. */
  void logIn(User proved) {
    user = proved;
    transportLoggedIn = true;
  }

  void logIn(String name, String password) {
    logIn(authenticator.authenticate(name, password, peer));
  }

  User actAs(User proxy, String name) {
    return authenticator.actAs(proxy, name, peer);
  }

  boolean isLoggedIn() {
    return user != null;
  }

  /** The user of a new session. Without SASL, the request to open it carries the credentials. */
  User userOpening(@Nullable String name, @Nullable String password) {
    User known = user;
    if (transportLoggedIn && known != null) {
      authenticator.confirm(known);
      return known;
    }
    known =
        authenticator.authenticate(
            name == null ? "" : name, password == null ? "" : password, peer);
    user = known;
    return known;
  }

  Collection<Session> opened() {
    return opened.values();
  }

  void own(Session session) {
    opened.values().removeIf(Session::isClosed);
    opened.put(session.id(), session);
  }

  /** An open session that this caller opened, or that belongs to its user. */
  Session session(String id, Sessions sessions) {
    User asking =
        Optional.ofNullable(opened.get(id))
            .map(Session::owner)
            .or(() -> Optional.ofNullable(user))
            .orElseThrow(
                () -> new SkepException(ErrorCode.LOGIN_FAILED, "Open a session to log in first"));
    lastSession = sessions.find(id, asking);
    return lastSession;
  }

  /** A session in which to start something, unless its user has since been removed or demoted. */
  Session confirmedSession(String id, Sessions sessions) {
    Session session = session(id, sessions);
    authenticator.confirm(session.owner());
    return session;
  }

  /** The session of its latest call that named one. */
  Optional<Session> lastSession() {
    return Optional.ofNullable(lastSession);
  }

  /** Ends a wait, and the statement that it is for, if nobody is there for the answer. */
  void checkPresent(Operation awaited) {
    if (hasLeft.getAsBoolean()) {
      awaited.cancel();
      throw new SkepException(ErrorCode.CANCELLED, "The client has disconnected");
    }
  }

  /** Closes the sessions that it opened, which cancels their statements. */
  void closeSessions() {
    opened.values().forEach(Session::close);
  }
}
