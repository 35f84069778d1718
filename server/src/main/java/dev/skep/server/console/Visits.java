package dev.skep.server.console;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Security;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.session.User;
import dev.skep.server.timer.Timers;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The tabs that have signed in, by their secret tokens. A visit ends with its session. */
final class Visits {
  /** A browser that crashes says nothing, and an unread result holds disk and perhaps a worker. */
  private static final Duration ABANDONED = Duration.ofMinutes(15);

  private final Sessions sessions;
  private final Security security;
  private final SecureRandom random = new SecureRandom();
  private final Map<String, Visit> byToken = new ConcurrentHashMap<>();

  Visits(Sessions sessions, Security security, Timers timers) {
    this.sessions = sessions;
    this.security = security;
    timers.every(ABANDONED, () -> byToken.values().forEach(Visit::closeAbandoned));
  }

  /** Gives the token. */
  String signIn(User user, InetAddress peer) {
    Session session = open(user, peer);
    byte[] secret = new byte[32];
    random.nextBytes(secret);
    String token = Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
    byToken.put(token, new Visit(session, () -> open(user, peer)));
    session.onClose(() -> byToken.remove(token));
    return token;
  }

  private Session open(User user, InetAddress peer) {
    Session session = sessions.open(user, "", Map.of(), Map.of());
    security.audit().login(session, peer, "console");
    return session;
  }

  Visit find(String token) {
    Visit visit = byToken.get(token);
    if (visit == null || visit.session().isClosed()) {
      throw new SkepException(ErrorCode.LOGIN_FAILED, "The session has ended. Sign in again.");
    }
    security.authenticator().confirm(visit.session().owner());
    return visit;
  }
}
