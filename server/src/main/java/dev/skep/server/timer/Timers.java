package dev.skep.server.timer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The daemon's deadlines and chores. */
public final class Timers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Timers.class);

  // Apart, so that a slow chore delays no deadline.
  private final ScheduledThreadPoolExecutor deadlines = executor("deadlines", 1);
  private final ScheduledThreadPoolExecutor chores = executor("chores", 3);

  /** Runs a quick action after the delay, unless that is cancelled first. */
  public Future<?> after(Duration delay, Runnable action) {
    return deadlines.schedule(logged(action), delay.toMillis(), MILLISECONDS);
  }

  /** Runs a chore again and again, with this pause before each run. */
  public void every(Duration pause, Runnable chore) {
    var _ =
        chores.scheduleWithFixedDelay(
            logged(chore), pause.toMillis(), pause.toMillis(), MILLISECONDS);
  }

  /** Starts no more chores, and lets those that run finish before what they use is closed. */
  public void stopChores() {
    chores.shutdown();
    var _ = Uninterruptibles.awaitTerminationUninterruptibly(chores, Duration.ofSeconds(5));
  }

  @Override
  public void close() {
    deadlines.shutdownNow();
    chores.shutdownNow();
  }

  private static Runnable logged(Runnable action) {
    return () -> {
      try {
        action.run();
      } catch (RuntimeException e) {
        LOG.error("A timed task failed", e);
      }
    };
  }

  private static ScheduledThreadPoolExecutor executor(String name, int threads) {
    var executor =
        new ScheduledThreadPoolExecutor(
            threads,
            Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .factory());
    executor.setRemoveOnCancelPolicy(true);
    return executor;
  }
}
