package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets this server's statements change a table's rows one after the other, in the order of their
 * arrival, so that each sees what the last one did. Between servers, the commit finds conflicts.
 */
final class Turns {
  private static final long POLL_MILLIS = 100;

  private record Place(Object table, Object statement) {}

  private final List<Place> queue = new ArrayList<>();

  /**
   * Waits for the statement's turn. It gives up any that it has, so that none wait for each other.
   */
  synchronized void await(Object table, Object statement, Runnable checkCancelled) {
    leave(statement);
    var place = new Place(table, statement);
    queue.add(place);
    try {
      while (queue.subList(0, queue.indexOf(place)).stream()
          .anyMatch(other -> other.table.equals(table))) {
        checkCancelled.run();
        wait(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SkepException(ErrorCode.CANCELLED, "Query was cancelled", e);
    }
  }

  /** Takes the turn only if nobody has it. */
  synchronized boolean take(Object table, Object statement) {
    leave(statement);
    return queue.stream().noneMatch(other -> other.table.equals(table))
        && queue.add(new Place(table, statement));
  }

  synchronized void leave(Object statement) {
    if (queue.removeIf(place -> place.statement.equals(statement))) {
      notifyAll();
    }
  }
}
