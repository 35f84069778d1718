package dev.skep.server.monitor;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.operation.StatementObserver;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Sessions;
import dev.skep.server.session.User;
import dev.skep.server.syntax.Tokens;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clients' running and recent statements, in memory. */
final class History implements StatementObserver {
  private static final int KEPT = 500;
  private static final long KEPT_CHARACTERS = 32_000_000;

  private final Sessions sessions;
  private final InstantSource clock;
  private final Deque<Trace> recent = new ArrayDeque<>();
  private long characters;

  History(Sessions sessions, InstantSource clock) {
    this.sessions = sessions;
    this.clock = clock;
  }

  @Override
  public void ended(Operation operation, @Nullable SkepException failure) {
    if (sessions.isListed(operation.session()) && (failure != null || !isListing(operation))) {
      Trace trace = Trace.ended(operation, failure, clock.instant());
      synchronized (recent) {
        recent.addFirst(trace);
        characters += trace.sql().length();
        while (recent.size() > KEPT || characters > KEPT_CHARACTERS) {
          characters -= recent.removeLast().sql().length();
        }
      }
    }
  }

  /** Those that the user may see: the running ones first, and each kind latest first. */
  List<Trace> visibleTo(User user) {
    Map<String, Trace> byId = new HashMap<>();
    operations(user)
        // One that was cancelled is not among the recent until its worker has stopped.
        .filter(operation -> !operation.state().isEnded() || operation.failure().isPresent())
        .filter(operation -> !isListing(operation))
        .forEach(operation -> byId.put(operation.id(), Trace.open(operation, clock.instant())));
    synchronized (recent) {
      recent.stream()
          .filter(trace -> user.oversees(trace.user()))
          .forEach(trace -> byId.put(trace.id(), trace));
    }
    return byId.values().stream()
        .sorted(
            Comparator.comparing((Trace trace) -> trace.state().isEnded())
                .thenComparing(Trace::startedAt, Comparator.reverseOrder()))
        .toList();
  }

  Trace find(User user, String id) {
    return open(user, id)
        .map(operation -> Trace.open(operation, clock.instant()))
        .or(() -> visibleTo(user).stream().filter(trace -> trace.id().equals(id)).findAny())
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.INVALID_OPERATION,
                    "No running or recent query has the id '" + id + "'; see SHOW QUERY HISTORY"));
  }

  /** All of it for as long as the statement is open, and then its end. */
  List<String> log(User user, String id) {
    return open(user, id)
        .map(operation -> operation.log(0))
        .orElseGet(() -> find(user, id).log().lines().toList());
  }

  private Optional<Operation> open(User user, String id) {
    return operations(user).filter(operation -> operation.id().equals(id)).findAny();
  }

  private Stream<Operation> operations(User user) {
    return sessions.all().stream()
        .filter(session -> user.oversees(session.user().name()))
        .flatMap(session -> session.operations().stream());
  }

  /** Tools send these all the time, which would push out everything else. */
  private static boolean isListing(Operation operation) {
    return new Tokens(operation.sql()).peek("SHOW");
  }
}
