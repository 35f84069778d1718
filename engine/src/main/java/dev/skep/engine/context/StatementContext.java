package dev.skep.engine.context;

import dev.skep.protocol.SessionView;
import dev.skep.protocol.wire.Request;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/** What every part of the engine may use while one statement runs. Safe on any thread. */
public interface StatementContext {
  SessionView session();

  /** Hive's defaults under the session's settings. Shared between statements: copy to change it. */
  HiveConf conf();

  /** When the statement began: the value of {@code current_timestamp}. */
  Instant startTime();

  /** The worker's working directory, where this statement's files and archives are placed. */
  Path folder();

  /** Asks the daemon and waits. Empty where there is no such thing; a refusal is thrown. */
  <R> Optional<R> ask(Request<R> request);

  /** To be called before a script, or a method that the statement names, can run. */
  default void beginOwnCode() {}

  /** Reaches the client as a warning. */
  void warn(String message);

  /** Throws if the statement was cancelled. */
  void checkCancelled();

  /** Runs the action, on another thread, if the statement is or will be cancelled. */
  void onCancel(Runnable action);

  /**
   * Notes that this thread is about to run a function's code, so that the daemon can name it should
   * the process exit, crash or hang. Cheap enough to call per batch, not per row.
   *
   * @param function as an error should name it, or null on leaving user code
   * @return what this thread had noted before, to be restored on leaving
   */
  default @Nullable String markCall(@Nullable String function) {
    return null;
  }

  /** A number that no other instance of the statement's functions has, in any process. */
  default int taskId(int instance) {
    return instance;
  }

  /** Where several tasks write one result, the place of this one's rows in it. */
  default int taskPlace() {
    return 0;
  }

  /** Closes the resource when the statement ends, newest first. */
  <T extends AutoCloseable> T own(T resource);

  /**
   * As {@link #own}, for what all of a process's tasks share. One task among many leaves it open.
   */
  default void closeWithStatement(AutoCloseable shared) {
    own(shared);
  }

  /** Narrows this thread's mark to one of the functions that it lists, counted from 1. */
  default IntUnaryOperator partMarker() {
    return _ -> 0;
  }
}
