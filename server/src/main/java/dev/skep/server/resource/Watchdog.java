package dev.skep.server.resource;

import com.google.common.base.Throwables;
import dev.skep.server.session.Invocation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** Ends a download that stalls or whose statement is cancelled, whichever library does it. */
final class Watchdog {
  interface Download<T> {
    /** Must call {@code progress} whenever bytes arrive. */
    T run(Runnable progress) throws IOException;
  }

  private Watchdog() {}

  static <T> T run(Invocation invocation, Duration patience, Download<T> download)
      throws IOException {
    AtomicLong lastProgress = new AtomicLong(System.nanoTime());
    Runnable progress =
        () -> {
          invocation.checkCancelled();
          lastProgress.set(System.nanoTime());
        };
    FutureTask<T> task = new FutureTask<>(() -> download.run(progress));
    // Interrupting a virtual thread also breaks off its socket reads.
    Thread.ofVirtual().name("download").start(task);
    invocation.onCancel(() -> task.cancel(true));
    try {
      while (true) {
        long left = patience.toNanos() - (System.nanoTime() - lastProgress.get());
        if (left <= 0) {
          throw new IOException(
              "the download stalled: nothing arrived for %d ms (setting %s)"
                  .formatted(patience.toMillis(), ResourceSettings.STALL_TIMEOUT.name()));
        }
        try {
          return task.get(left, TimeUnit.NANOSECONDS);
        } catch (TimeoutException _) {
          // Bytes may have arrived meanwhile.
        }
      }
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IOException(cause);
    } catch (CancellationException | InterruptedException e) {
      invocation.checkCancelled();
      throw new InterruptedIOException("the download was interrupted");
    } finally {
      task.cancel(true);
    }
  }
}
