package dev.skep.server.avatica;

import static java.util.Objects.requireNonNull;

import dev.skep.protocol.ErrorCode;
import dev.skep.protocol.SkepException;
import dev.skep.server.auth.Authenticator;
import dev.skep.server.session.Session;
import dev.skep.server.session.User;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * The user and the socket behind one HTTP request. A client that hangs up, or does not come back
 * for a statement that it was waiting for, loses its running statements. Its session stays until it
 * is idle, because a proxy may close sockets too.
 */
final class Caller {
  /** The longest that a request waits without looking at its socket. */
  static final Duration PATIENCE = Duration.ofMillis(500);

  private static final Duration GRACE = Duration.ofSeconds(30);

  private final Request request;
  private final InetAddress peer;
  private final User user;
  private final Clients clients;
  private final Authenticator authenticator;
  private @Nullable Client client;

  Caller(
      Request request, InetAddress peer, User user, Clients clients, Authenticator authenticator) {
    this.request = request;
    this.peer = peer;
    this.user = user;
    this.clients = clients;
    this.authenticator = authenticator;
  }

  Client open(String connectionId, String database, Map<String, String> properties) {
    client = clients.open(user, peer, connectionId, database, properties);
    return client;
  }

  /** This user's connection of that id. */
  Client client(String connectionId) {
    client =
        clients
            .find(user, connectionId)
            .orElseThrow(
                () ->
                    new SkepException(
                        ErrorCode.SESSION_LOST,
                        "The session was closed, was idle for too long, or the server restarted;"
                            + " connect again"));
    authenticator.confirm(client.session().owner());
    client.heard();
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
    requireNonNull(client).heard();
    if (hasHungUp()) {
      throw new SkepException(ErrorCode.CANCELLED, "The client disconnected");
    }
  }

  /** The client was told to ask again at once, so its silence means that it is gone. */
  void expectBack() {
    Client expected = requireNonNull(client);
    cancelAfterGrace(request.getComponents().getScheduler(), expected, expected.heard());
  }

  /** Watches the socket between requests, as long as the client has a statement running. */
  void finish() {
    if (client == null || !client.isBusy() || !request.getConnectionMetaData().isPersistent()) {
      return;
    }
    var socket = request.getConnectionMetaData();
    if (!(socket.getAttribute(HangUp.class.getName()) instanceof HangUp)) {
      HangUp listener = new HangUp(request.getComponents().getScheduler());
      socket.setAttribute(HangUp.class.getName(), listener);
      socket.getConnection().addEventListener(listener);
    }
    ((HangUp) socket.getAttribute(HangUp.class.getName())).last =
        new Visit(client, client.heard(), System.nanoTime());
  }

  // Jetty does not read a socket while its request is being handled, so it would not notice.
  private boolean hasHungUp() {
    EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
    try {
      if (socket.fill(BufferUtil.allocate(1)) == 0) {
        return false;
      }
    } catch (IOException ignored) {
      // A reset is a hang-up too.
    }
    socket.close();
    return true;
  }

  private static void cancelAfterGrace(Scheduler scheduler, Client client, long mark) {
    scheduler.schedule(() -> client.cancelIfSilentSince(mark), GRACE);
  }

  private record Visit(Client client, long mark, long nanos) {}

  private static final class HangUp implements Connection.Listener {
    private final Scheduler scheduler;
    private volatile @Nullable Visit last;

    HangUp(Scheduler scheduler) {
      this.scheduler = scheduler;
    }

    @Override
    public void onClosed(Connection connection) {
      Visit visit = last;
      if (visit == null) {
        return;
      }
      // When it is the server that drops an idle socket, the client may just be reading slowly.
      long silentMillis = Duration.ofNanos(System.nanoTime() - visit.nanos()).toMillis();
      if (silentMillis < connection.getEndPoint().getIdleTimeout() / 2) {
        cancelAfterGrace(scheduler, visit.client(), visit.mark());
      }
    }
  }
}
