package dev.skep.server.http;

import dev.skep.server.session.Operation;
import dev.skep.server.session.Session;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.thread.Scheduler;

/** What a socket tells of whether an HTTP client is still there. */
public final class Presence {
  /** The time to come back on another socket. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private Presence() {}

  /**
   * Whether the client has closed the socket of a request whose body has been read. Jetty does not
   * read a socket while its request is being handled, so it would not notice.
   */
  public static boolean hasHungUp(Request request) {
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

  /** The client was told to ask again at once, so its silence means that it is gone. */
  public static void expectBack(Request request, Session session) {
    request.getComponents().getScheduler().schedule(cancelIfSilent(session), GRACE);
  }

  /** A client that hangs up between calls, and stays away, loses its running statements. */
  public static void watch(Request request, Session session) {
    var socket = request.getConnectionMetaData();
    if (!socket.isPersistent()
        || session.operations().stream().allMatch(operation -> operation.state().isEnded())) {
      return;
    }
    Visit visit = new Visit(cancelIfSilent(session), System.nanoTime());
    if (socket.getAttribute(HangUp.class.getName()) instanceof HangUp listener) {
      listener.last = visit;
    } else {
      HangUp listener = new HangUp(request.getComponents().getScheduler(), visit);
      socket.setAttribute(HangUp.class.getName(), listener);
      socket.getConnection().addEventListener(listener);
    }
  }

  private static Runnable cancelIfSilent(Session session) {
    Instant lastHeard = session.lastUsed();
    return () -> {
      if (session.lastUsed().equals(lastHeard)) {
        session.operations().forEach(Operation::cancel);
      }
    };
  }

  private record Visit(Runnable action, long nanos) {}

  private static final class HangUp implements Connection.Listener {
    private final Scheduler scheduler;
    private volatile Visit last;

    HangUp(Scheduler scheduler, Visit first) {
      this.scheduler = scheduler;
      this.last = first;
    }

    @Override
    public void onClosed(Connection connection) {
      Visit visit = last;
      // When it is the server that drops an idle socket, the client may just be reading slowly.
      long silentMillis = Duration.ofNanos(System.nanoTime() - visit.nanos()).toMillis();
      if (silentMillis < connection.getEndPoint().getIdleTimeout() / 2) {
        scheduler.schedule(visit.action(), GRACE);
      }
    }
  }
}
