package dev.skep.server.avatica;

import static java.util.Objects.requireNonNull;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Authenticator;
import dev.skep.server.auth.HttpLogin;
import dev.skep.server.http.Presence;
import dev.skep.server.session.Session;
import dev.skep.server.session.User;
import java.time.Duration;
import java.util.Map;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * The user and the socket behind one HTTP request. A client that hangs up, or does not come back
 * for a statement that it was waiting for, loses its running statements. Its session stays until it
 * is idle, because a proxy may close sockets too.
 */
final class Caller {
  /** The longest that a request waits without looking at its socket. */
  static final Duration PATIENCE = Duration.ofMillis(500);

  private final Request request;

  private final User user;
  private final Clients clients;
  private final Authenticator authenticator;
  private @Nullable Client client;

  Caller(Request request, User user, Clients clients, Authenticator authenticator) {
    this.request = request;

    this.user = user;
    this.clients = clients;
    this.authenticator = authenticator;
  }

  Client open(String connectionId, String database, Map<String, String> properties) {
    client = clients.open(user, HttpLogin.peer(request), connectionId, database, properties);
    return client;
  }

  /** This user's connection of that id. */
  Client client(String connectionId) {
    client = clients.find(user, connectionId).orElseThrow(Session::lost);
    authenticator.confirm(client.session().owner());
    client.session().touch();
    return client;
  }

  void use(Session session, String database) {
    clients.use(session, database);
  }

  void close(String connectionId) {
    clients.find(user, connectionId).ifPresent(found -> found.session().close());
  }

  /** Call it after waiting in vain: throws if nobody is left to hear the answer. */
  void checkStillThere() {

    if (Presence.hasHungUp(request)) {
      throw new SkepException(ErrorCode.CANCELLED, "The client disconnected");
    }
  }

  void expectBack() {
    Presence.expectBack(request, requireNonNull(client).session());
  }

  void finish() {
    if (client != null) {
      Presence.watch(request, client.session());
    }
  }
}
