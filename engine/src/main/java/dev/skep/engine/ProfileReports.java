package dev.skep.engine;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.function.Functions;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends a statement's profile while it runs, so that one that is killed has a profile too. */
final class ProfileReports {
  /** What a function's own exception becomes, in a call or in {@code initialize}. */
  private static final Set<ErrorCode> THROWN =
      Set.of(
          ErrorCode.FUNCTION_FAILED,
          ErrorCode.WRONG_ARGUMENTS,
          ErrorCode.ARGUMENT_COUNT,
          ErrorCode.ARGUMENT_TYPE);

  private final Functions functions;
  private final ResultSink sink;
  private final Future<?> ticks;
  private boolean finished;

  ProfileReports(Functions functions, ResultSink sink, ScheduledExecutorService timer) {
    this.functions = functions;
    this.sink = sink;
    this.ticks = timer.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
  }

  /** Sends the last report. */
  synchronized void finish(@Nullable SkepException failure) {
    finished = true;
    ticks.cancel(false);
    sink.profile(functions.profile(failure != null && THROWN.contains(failure.code())));
  }

  private synchronized void tick() {
    if (!finished) {
      sink.profile(functions.profile(false));
    }
  }
}
