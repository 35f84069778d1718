package dev.skep.server.worker;

import com.google.common.base.Ascii;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a pool remembers of its workers for operators. The pool guards it. */
final class Roster {
  private static final int RETIRED_KEPT = 100;

  private final Map<Worker, Instant> starts = new LinkedHashMap<>();
  private final Deque<WorkerStatus> retired = new ArrayDeque<>();
  private long retirements;

  void launched(Worker worker, Instant now) {
    starts.put(worker, now);
  }

  void retired(Worker worker, Instant now, String reason) {
    Instant start = Objects.requireNonNullElse(starts.remove(worker), now);
    retired.addFirst(
        new WorkerStatus(
            worker.process().pid(),
            WorkerStatus.State.RETIRED,
            null,
            start,
            worker.tasks(),
            now,
            Ascii.truncate(reason, 1000, "...")));
    if (retired.size() > RETIRED_KEPT) {
      retired.removeLast();
    }
    retirements++;
  }

  long retirements() {
    return retirements;
  }

  /** The living, oldest first, and then the retired, latest first. */
  List<WorkerStatus> list(Schedule<Worker> schedule) {
    List<WorkerStatus> all = new ArrayList<>();
    starts.forEach(
        (worker, start) ->
            all.add(
                new WorkerStatus(
                    worker.process().pid(),
                    schedule.stateOf(worker),
                    schedule.ownerOf(worker).orElse(null),
                    start,
                    worker.tasks(),
                    null,
                    null)));
    all.addAll(retired);
    return all;
  }
}
