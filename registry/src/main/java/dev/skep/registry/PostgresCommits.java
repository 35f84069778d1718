package dev.skep.registry;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * Commits to PostgreSQL over a connection that may break. Where the answer to COMMIT is lost, the
 * outcome is looked up, and until it is known nobody may act on what the catalog says.
 */
final class PostgresCommits {
  private static final int ATTEMPTS = 50;
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final Jdbi jdbi;

  /** The transaction that may yet commit. */
  private volatile @Nullable Long doubtful;

  PostgresCommits(Jdbi jdbi) {
    this.jdbi = jdbi;
  }

  <T> T inTransaction(Function<Handle, T> work) {
    record Done<T>(long transaction, T result) {}
    var done = new AtomicReference<@Nullable Done<T>>();
    try {
      return jdbi.inTransaction(
          handle -> {
            // A server that vanishes in the middle must not keep the others from writing for ever.
            long transaction =
                handle
                    .select(
                        "SELECT txid_current(), set_config('idle_in_transaction_session_timeout', '10min', true)")
                    .mapTo(long.class)
                    .one();
            T result = work.apply(handle);
            done.set(new Done<>(transaction, result));
            return result;
          });
    } catch (JdbiException e) {
      if (done.get() instanceof Done<T> sent && committed(sent.transaction())) {
        return sent.result();
      }
      throw e;
    }
  }

  /** Fails while an earlier commit's outcome cannot be learned. */
  void requireSettled() {
    if (doubtful instanceof Long transaction) {
      committed(transaction);
    }
  }

  private boolean committed(long transaction) {
    doubtful = transaction;
    JdbiException failure = null;
    // The pool waits long for a database that is down, so a few failures are enough.
    for (int attempt = 0, failures = 0; attempt < ATTEMPTS && failures < 3; attempt++) {
      try (Handle handle = jdbi.open()) {
        String status =
            handle.select("SELECT txid_status(?)", transaction).mapTo(String.class).one();
        if (!"in progress".equals(status)) {
          doubtful = null;
          return "committed".equals(status);
        }
        // Its session has not noticed that the connection is gone.
        handle
            .select(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE CAST(backend_xid AS TEXT) = ?",
                String.valueOf(transaction & 0xFFFF_FFFFL))
            .mapTo(boolean.class)
            .list();
      } catch (JdbiException e) {
        failure = e;
        failures += e instanceof ConnectionException ? 1 : 0;
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
    throw new SkepException(
        ErrorCode.INVALID_OPERATION,
        "The connection to the catalog broke during a commit, and whether that took effect is not known yet. Once the catalog answers again, look before you repeat a change.",
        failure);
  }
}
