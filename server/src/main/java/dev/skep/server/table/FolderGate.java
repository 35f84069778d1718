package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Keeps this server's statements from listing a folder while a write is moving its files, when they
 * would see both the old and the new. A statement lists its folders as it starts, so a write waits
 * for it to end only for {@link #LISTING_TIME}.
 */
final class FolderGate {
  static final Duration LISTING_TIME = Duration.ofSeconds(10);
  private static final long POLL_MILLIS = 100;

  private record Lease(Pass holder, Collection<String> folders, Instant end) {}

  private final InstantSource clock;
  private final List<Lease> leases = new ArrayList<>();

  /** In the order of their arrival. */
  private final List<Pass> writers = new ArrayList<>();

  FolderGate(InstantSource clock) {
    this.clock = clock;
  }

  /** One statement's dealings with the gate. */
  final class Pass {
    private final Runnable checkCancelled;
    private FolderSet written = new FolderSet(List.of());
    private boolean reading;
    private boolean writing;

    Pass(Runnable checkCancelled) {
      this.checkCancelled = checkCancelled;
    }

    void read(Collection<String> folders) {
      synchronized (FolderGate.this) {
        // Who holds a lease goes before waiting writers, which may be waiting for that lease.
        await(
            () ->
                writers.stream()
                    .noneMatch(
                        other -> (other.writing || !reading) && other.written.overlaps(folders)));
        leases.add(new Lease(this, folders, clock.instant().plus(LISTING_TIME)));
        reading = true;
      }
    }

    /** Ends this statement's reading, and waits until no other is in these folders. */
    void write(FolderSet folders) {
      synchronized (FolderGate.this) {
        leave();
        written = folders;
        writers.add(this);
        await(
            () ->
                writers.subList(0, writers.indexOf(this)).stream()
                        .noneMatch(other -> other.written.overlaps(folders.all()))
                    && leases.stream()
                        .noneMatch(
                            lease ->
                                lease.end().isAfter(clock.instant())
                                    && folders.overlaps(lease.folders())));
        writing = true;
      }
    }

    void leave() {
      synchronized (FolderGate.this) {
        leases.removeIf(lease -> lease.holder().equals(this));
        writers.remove(this);
        reading = false;
        writing = false;
        FolderGate.this.notifyAll();
      }
    }

    private void await(BooleanSupplier condition) {
      try {
        while (!condition.getAsBoolean()) {
          checkCancelled.run();
          FolderGate.this.wait(POLL_MILLIS);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SkepException(ErrorCode.CANCELLED, "Query was cancelled", e);
      }
    }
  }
}
