package dev.skep.bench.soak;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What happened during a soak, and whether that is acceptable. */
final class Tally {
  enum Event {
    RIGHT_ANSWER,
    MISBEHAVIOUR_CONTAINED,
    WORKER_KILLED,
    LOST_TO_A_KILL,
    FAULT
  }

  private final Map<Event, Integer> counts = new ConcurrentHashMap<>();
  private volatile boolean held = true;

  void count(Event event) {
    counts.merge(event, 1, Integer::sum);
  }

  void fault(String what) {
    count(Event.FAULT);
    System.out.println("Fault: " + what);
  }

  void check(boolean good, String finding) {
    if (!good) {
      held = false;
    }
    System.out.println((good ? "ok    " : "FAIL  ") + finding);
  }

  /** Prints the totals, and says whether every check held. */
  boolean report() {
    check(
        of(Event.FAULT) == 0 && of(Event.RIGHT_ANSWER) > 0,
        of(Event.RIGHT_ANSWER)
            + " right answers, "
            + of(Event.MISBEHAVIOUR_CONTAINED)
            + " misbehaving statements contained, "
            + of(Event.FAULT)
            + " wrong answers or other faults");
    check(
        of(Event.LOST_TO_A_KILL) <= of(Event.WORKER_KILLED),
        of(Event.WORKER_KILLED)
            + " workers killed at random, "
            + of(Event.LOST_TO_A_KILL)
            + " statements lost with them");
    return held;
  }

  private int of(Event event) {
    return counts.getOrDefault(event, 0);
  }
}
