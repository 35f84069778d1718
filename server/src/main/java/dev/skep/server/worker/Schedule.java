package dev.skep.server.worker;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which waiting statement gets which worker, and when the pool needs more or fewer. It
 * starts and stops nothing itself, and its pool guards it.
 *
 * @param <W> a worker
 */
final class Schedule<W> {
  /** A statement this young will probably end before another worker could help. */
  static final Duration BRIEF = Duration.ofMillis(100);

  /** Starting a JVM at once would slow the statement that took the last spare. */
  static final Duration SPARE_DELAY = Duration.ofMillis(300);

  /** A Spark driver takes longer than this to start, so a busy one is worth waiting for. */
  static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A statement's wish for a worker. */
  static final class Claim<W> {
    final String user;
    final String sessionId;
    final boolean bringsCode;
    final Predicate<W> suits;

    /** Which of the suitable workers it takes before all others, and waits a while for. */
    Predicate<W> prefers = _ -> false;

    Results results = new Results() {};
    private boolean isGivingWay;
    private @Nullable Instant waitingSince;

    final CompletableFuture<W> granted = new CompletableFuture<>();

    /**
     * @param bringsCode whether the worker may afterwards serve only this user
     */
    Claim(String user, String sessionId, boolean bringsCode, Predicate<W> suits) {
      this.user = user;
      this.sessionId = sessionId;
      this.bringsCode = bringsCode;
      this.suits = suits;
    }

    private boolean hasWaited(Duration time, Instant now) {
      waitingSince = Objects.requireNonNullElse(waitingSince, now);
      return !now.isBefore(waitingSince.plus(time));
    }
  }

  /** What the pool should do now. */
  record Plan<W>(int start, List<W> retire) {}

  private static final class Slot<W> {
    final W worker;
    Instant since;
    @Nullable String owner;
    @Nullable Claim<W> last;
    boolean busy;

    Slot(W worker, Instant since) {
      this.worker = worker;
      this.since = since;
    }

    boolean serves(Claim<W> claim) {
      return (owner == null || owner.equals(claim.user)) && claim.suits.test(worker);
    }

    boolean runsFor(String user) {
      return busy && last != null && last.user.equals(user);
    }
  }

  private final int maxWorkers;
  private final int cores;
  private final Duration idleTimeout;
  private final List<Slot<W>> slots = new ArrayList<>();
  private final List<Claim<W>> queue = new ArrayList<>();
  private final Map<String, Long> lastTurn = new HashMap<>();
  private final Map<String, W> lastWorker = new HashMap<>();
  private long turns;
  private Instant spareTaken = Instant.MIN;

  Schedule(int maxWorkers, int cores, Duration idleTimeout) {
    this.maxWorkers = maxWorkers;
    this.cores = cores;
    this.idleTimeout = idleTimeout;
  }

  List<Claim<W>> queue() {
    return queue;
  }

  List<W> workers() {
    return slots.stream().map(slot -> slot.worker).toList();
  }

  WorkerStatus.State stateOf(W worker) {
    return slotOf(worker)
        .map(slot -> slot.busy ? WorkerStatus.State.BUSY : WorkerStatus.State.IDLE)
        .orElse(WorkerStatus.State.STARTING);
  }

  Optional<String> ownerOf(W worker) {
    return slotOf(worker).map(slot -> slot.owner);
  }

  private Optional<Slot<W>> slotOf(W worker) {
    return slots.stream().filter(slot -> slot.worker.equals(worker)).findAny();
  }

  void add(W worker, Instant now) {
    slots.add(new Slot<>(worker, now));
  }

  boolean remove(W worker) {
    return slots.removeIf(slot -> slot.worker.equals(worker));
  }

  boolean removeIfIdle(W worker) {
    return slots.removeIf(slot -> slot.worker.equals(worker) && !slot.busy);
  }

  void free(W worker, Instant now) {
    for (Slot<W> slot : slots) {
      if (slot.worker.equals(worker)) {
        slot.busy = false;
        slot.since = now;
      }
    }
  }

  /** Keeps a worker for the user whom it served last. */
  void reserve(W worker) {
    for (Slot<W> slot : slots) {
      if (slot.worker.equals(worker) && slot.last != null) {
        slot.owner = slot.last.user;
      }
    }
  }

  void forget(String sessionId) {
    lastWorker.remove(sessionId);
  }

  /**
   * Grants what can be granted, and plans for the rest, given that some workers are on their way.
   */
  Plan<W> advance(Instant now, int starting) {
    Instant recently = now.minus(BRIEF);
    while (!queue.isEmpty() && !isSaturated(recently) && grantOne(now)) {}
    if (queue.isEmpty()) {
      lastTurn.clear();
    }

    List<W> retire = new ArrayList<>();
    Instant stale = now.minus(idleTimeout);
    slots.removeIf(
        slot ->
            !slot.busy
                && slot.last != null
                && slot.since.isBefore(stale)
                && retire.add(slot.worker));

    int start =
        isSaturated(recently)
            ? 0
            : Math.max(0, Math.min(unserved(now, recently), cores) - starting);
    while (start > 0 && slots.size() + starting + start > maxWorkers) {
      Optional<Slot<W>> evicted =
          slots.stream().filter(slot -> !slot.busy).min(Comparator.comparing(slot -> slot.since));
      if (evicted.isPresent()) {
        slots.remove(evicted.get());
        retire.add(evicted.get().worker);
      } else {
        start--;
      }
    }
    if (start + starting == 0 && slots.size() < maxWorkers && needsSpare(now)) {
      start = 1;
    }
    return new Plan<>(start, retire);
  }

  /**
   * A statement whose reader has stalled, and whose worker a waiting one needs. One gives way at a
   * time, and while others in the way still work, they get a while to end instead.
   */
  Optional<Results> nextToGiveWay(Instant now) {
    if (queue.isEmpty()) {
      return Optional.empty();
    }
    List<Claim<W>> running =
        slots.stream()
            .filter(slot -> slot.busy)
            .<Claim<W>>map(slot -> Objects.requireNonNull(slot.last))
            .toList();
    if (running.stream().noneMatch(other -> other.results.isStalled())
        || running.stream().anyMatch(other -> other.isGivingWay)) {
      return Optional.empty();
    }
    for (Claim<W> claim : queue) {
      boolean hasShare = hasShareLeft(claim.user);
      List<Claim<W>> inTheWay =
          running.stream()
              .filter(
                  other -> hasShare ? running.size() >= maxWorkers : other.user.equals(claim.user))
              .toList();
      List<Claim<W>> stalled =
          inTheWay.stream().filter(other -> other.results.isStalled()).toList();
      if (!stalled.isEmpty()
          && (claim.hasWaited(PATIENCE, now) || stalled.size() == inTheWay.size())) {
        stalled.getFirst().isGivingWay = true;
        return Optional.of(stalled.getFirst().results);
      }
    }
    return Optional.empty();
  }

  /** More brief statements at once than there are cores would only spread them over cold JVMs. */
  private boolean isSaturated(Instant recently) {
    int brief = 0;
    for (Slot<W> slot : slots) {
      brief += slot.busy && slot.since.isAfter(recently) ? 1 : 0;
    }
    return brief > cores;
  }

  /** Serves the user with the fewest running statements, and among those, whose turn is next. */
  private boolean grantOne(Instant now) {
    List<Claim<W>> order = new ArrayList<>(queue);
    order.sort(
        Comparator.<Claim<W>>comparingInt(claim -> running(claim.user))
            .thenComparingLong(claim -> lastTurn.getOrDefault(claim.user, 0L)));
    for (Claim<W> claim : order) {
      Slot<W> slot =
          hasShareLeft(claim.user) && !awaitsPreferred(claim, now) ? bestIdle(claim) : null;
      if (slot != null) {
        spareTaken = slot.last == null ? now : spareTaken;
        slot.owner = claim.bringsCode ? claim.user : slot.owner;
        slot.last = claim;
        slot.busy = true;
        slot.since = now;
        lastTurn.put(claim.user, ++turns);
        lastWorker.put(claim.sessionId, slot.worker);
        queue.remove(claim);
        claim.granted.complete(slot.worker);
        return true;
      }
      if (slots.size() >= maxWorkers
          && running(claim.user) == 0
          && slots.stream().noneMatch(other -> other.serves(claim))) {
        // Leaves the idle workers alone, so that one can be evicted for this user.
        return false;
      }
    }
    return false;
  }

  /**
   * The session's last worker, else one of the user's own, else the warmest, and last the spare.
   */
  private @Nullable Slot<W> bestIdle(Claim<W> claim) {
    W last = lastWorker.get(claim.sessionId);
    return slots.stream()
        .filter(slot -> !slot.busy && slot.serves(claim))
        .max(
            Comparator.<Slot<W>, Boolean>comparing(slot -> claim.prefers.test(slot.worker))
                .thenComparing(slot -> queue.size() == 1 && slot.worker.equals(last))
                .thenComparing(slot -> slot.owner != null)
                .thenComparing(slot -> slot.last != null)
                .thenComparing(slot -> slot.since))
        .orElse(null);
  }

  /** Whether all the workers that it prefers are busy, and it has not waited long. */
  private boolean awaitsPreferred(Claim<W> claim, Instant now) {
    List<Slot<W>> preferred =
        slots.stream()
            .filter(slot -> claim.prefers.test(slot.worker) && slot.serves(claim))
            .toList();
    return !preferred.isEmpty()
        && preferred.stream().allMatch(slot -> slot.busy)
        && !claim.hasWaited(PATIENCE, now);
  }

  /** How many waiting statements have no worker that is about to be free. */
  private int unserved(Instant now, Instant recently) {
    int count = 0;
    for (Claim<W> claim : queue) {
      if (hasShareLeft(claim.user)
          && !awaitsPreferred(claim, now)
          && slots.stream().noneMatch(slot -> slot.since.isAfter(recently) && slot.serves(claim))) {
        count++;
      }
    }
    return count;
  }

  /** One worker is always left for other users. */
  private boolean hasShareLeft(String user) {
    return running(user) < Math.max(1, maxWorkers - 1);
  }

  private int running(String user) {
    int count = 0;
    for (Slot<W> slot : slots) {
      count += slot.runsFor(user) ? 1 : 0;
    }
    return count;
  }

  private boolean needsSpare(Instant now) {
    return slots.stream().noneMatch(slot -> slot.last == null)
        && (slots.isEmpty() || spareTaken.isBefore(now.minus(SPARE_DELAY)));
  }
}
