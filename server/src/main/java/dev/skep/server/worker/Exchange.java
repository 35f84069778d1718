package dev.skep.server.worker;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Message.Work;
import dev.skep.protocol.wire.Request;
import dev.skep.protocol.wire.Wire;
import dev.skep.server.session.Invocation;
import dev.skep.server.timer.Timers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One task on one worker, from sending it until the worker is done or dead. */
final class Exchange implements AutoCloseable {
  static final String STALE = "a path appeared after it was confined";
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

  /** How long a cancelled worker has to stop by itself. */
  private static final Duration KILL_DELAY = Duration.ofMillis(500);

  /** A Spark driver has to hear from its executors first, and is slow to replace. */
  private static final Duration DRIVER_KILL_DELAY = Duration.ofSeconds(3);

  /** How an exchange ended. */
  sealed interface Ending {
    record Done(Message.@Nullable Failure failure) implements Ending {}

    /**
     * @param beforeStart whether the worker was dead before it could be sent the task
     */
    record Died(SkepException failure, boolean beforeStart) implements Ending {}

    /** The worker was confined before these paths appeared. */
    record OutOfReach(List<Path> paths) implements Ending {}
  }

  private final Worker worker;
  private final Invocation invocation;
  private final SessionView view;
  private final Work work;
  private final Results results;
  private final List<RequestHandlers> handlers;
  private final Timers timers;
  private final GivenFunctions given;
  private @Nullable Dispatch dispatch;
  private @Nullable Message report;
  private boolean delivered;
  private boolean committed;
  private boolean sawOwnCode;
  private boolean givenUp;
  private boolean ended;
  private boolean killed;
  private @Nullable String unfit = "its statement broke off";

  Exchange(
      Worker worker,
      Invocation invocation,
      SessionView view,
      Work work,
      Results results,
      List<RequestHandlers> handlers,
      Timers timers) {
    this.worker = worker;
    this.invocation = invocation;
    this.view = view;
    this.work = work;
    this.results = results;
    this.handlers = handlers;
    this.timers = timers;
    this.given = new GivenFunctions(view);
  }

  Ending run() {
    long number = worker.beginTask(view.id());
    WorkerProcess process = worker.process();
    process.sendOutputTo(invocation::log);
    invocation.describeActivity(
        () -> process.functions().isEmpty() ? "" : ", in " + name(process.functions()));
    results.suspects(() -> given.blame(process.functions()));
    invocation.onCancel(() -> cancel(number));
    boolean sent = false;
    try {
      worker.wire().send(new Message.Task(number, view, work));
      sent = true;
      Ending ending;
      do {
        ending = handle(worker.wire().receive());
      } while (ending == null);
      return ending;
    } catch (IOException e) {
      return died(!sent);
    } finally {
      synchronized (this) {
        ended = true;
      }
      process.sendOutputTo(_ -> {});
      invocation.describeActivity(() -> "");
      results.suspects(List::of);
    }
  }

  /** The answer to work that has one. */
  @Nullable Message report() {
    return report;
  }

  boolean hasCommitted() {
    return committed;
  }

  boolean isRepeatable() {
    return !delivered && !committed;
  }

  /** Gives the worker back, or retires it if it cannot be trusted with another statement. */
  void giveUpWorker(WorkerPool pool) {
    if (givenUp) {
      return;
    }
    givenUp = true;
    if (unfit != null || killed) {
      pool.retire(worker, killed ? "it did not stop when it was cancelled" : String.valueOf(unfit));
    } else {
      if (sawOwnCode) {
        pool.reserve(worker);
      }
      worker.endTask();
      pool.giveBack(worker);
    }
  }

  @Override
  public void close() {
    if (dispatch != null) {
      dispatch.close();
    }
  }

  private @Nullable Ending handle(Message message) throws IOException {
    switch (message) {
      case Message.Columns(var columns) -> results.columns(columns);
      case Message.Rows(var batch) -> {
        delivered = true;
        results.rows(batch);
      }
      case Message.UpdateCount(long count) -> results.updateCount(count);
      case Message.Progress(double fraction) -> results.progress(fraction);
      case Message.Profile(var functions) -> results.profile(given.check(functions));
      case Message.Warning(String text) -> invocation.warn(text);
      case Message.Log(String text) -> invocation.log(text);
      case Message.Functions _,
          Message.Surveyed _,
          Message.Compiled _,
          Message.Defaults _,
          Message.TableColumns _ ->
          report = message;
      case Message.Ask(Request<?> request) -> {
        return answer(request);
      }
      case Message.Done(Message.Failure failure, String leftovers) -> {
        unfit = leftovers;
        if (leftovers != null) {
          invocation.log("The worker is replaced: " + leftovers);
        } else if (failure != null
            && NamedPaths.in(failure.detail()).stream().anyMatch(worker.reach()::misses)) {
          unfit = STALE;
        }
        return new Ending.Done(failure);
      }
      default -> throw new IOException("Unexpected " + message.getClass());
    }
    return null;
  }

  private @Nullable Ending answer(Request<?> request) throws IOException {
    Message.Answer answer;
    try {
      Object value = null;
      if (request instanceof Request.Commit) {
        invocation.commit(() -> dispatch().answer(request));
        committed = true;
      } else if (request instanceof Request.RunOwnCode) {
        invocation.clearance().requireOwnCode();
        sawOwnCode = true;
      } else if (!(request instanceof Request.Reach)) {
        invocation.checkCancelled();
        value = dispatch().answer(request);
      }
      if (value instanceof FunctionDefinition function) {
        given.add(function);
      }

      List<Path> missed =
          NamedPaths.in(request, value).stream().filter(worker.reach()::misses).toList();
      if (!missed.isEmpty() && isRepeatable()) {
        unfit = STALE;
        return new Ending.OutOfReach(missed);
      }
      answer = new Message.Answer(Wire.toTree(value), null);
    } catch (RuntimeException e) {
      if (!(e instanceof SkepException)) {
        LOG.error("Could not answer {}", request.getClass().getSimpleName(), e);
      }
      answer = new Message.Answer(null, Message.Failure.of(e));
    }
    worker.wire().send(answer);
    return null;
  }

  private Dispatch dispatch() {
    if (dispatch == null) {
      Dispatch made =
          new Dispatch(
              invocation,
              view,
              worker.folder(),
              work instanceof Work.Inspect(FunctionDefinition function) ? function : null);
      dispatch = made;
      handlers.forEach(area -> area.register(made));
    }
    return dispatch;
  }

  private Ending died(boolean beforeStart) {
    String cause = worker.process().causeOfDeath();
    List<String> functions = worker.process().functions();
    if (!killed) {
      results.profile(given.blame(functions));
    }
    String subject;
    if (work instanceof Work.Inspect(FunctionDefinition function)) {
      subject =
          (function.overloads().isEmpty() ? "Loading class " : "Loading ")
              + function.className()
              + " for function "
              + function.name();
    } else {
      subject = functions.isEmpty() ? "The statement" : "The call of " + name(functions);
    }
    unfit = subject + " " + cause;
    return new Ending.Died(new SkepException(ErrorCode.FUNCTION_FAILED, unfit), beforeStart);
  }

  private synchronized void cancel(long number) {
    if (!ended) {
      var _ =
          timers.after(worker.application() == null ? KILL_DELAY : DRIVER_KILL_DELAY, this::kill);
      try {
        worker.process().tell(String.valueOf(number));
      } catch (IOException e) {
        LOG.debug("The cancelled worker has gone", e);
      }
    }
  }

  private synchronized void kill() {
    if (!ended) {
      killed = true;
      worker.process().kill();
    }
  }

  private static String name(List<String> functions) {
    return "function " + String.join(" or ", functions);
  }
}
