package dev.skep.server.avatica;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Session;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A JDBC connection: a session, and its statements under the numbers that the client uses. */
final class Client {
  private final Session session;
  private final Map<Integer, Results> results = new ConcurrentHashMap<>();

  Client(Session session) {
    this.session = session;
  }

  Session session() {
    return session;
  }

  /** Holds the operation under that number, in place of the one before. */
  Results adopt(int statementId, Operation operation, long maxRows) {
    Results started = new Results(operation, maxRows);
    Results before = results.put(statementId, started);
    if (before != null) {
      before.operation().close();
    }
    return started;
  }

  Optional<Results> find(int statementId) {
    return Optional.ofNullable(results.get(statementId));
  }

  /** A lost statement is an error, and never the end of its rows. */
  Results results(int statementId) {
    return find(statementId)
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.INVALID_OPERATION,
                    "Statement " + statementId + " was closed, and its rows are gone"));
  }

  void release(int statementId) {
    Results released = results.remove(statementId);
    if (released != null) {
      released.operation().close();
    }
  }
}
