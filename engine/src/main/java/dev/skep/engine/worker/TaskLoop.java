package dev.skep.engine.worker;

import com.google.common.base.Throwables;
import dev.skep.engine.Engine;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.wire.CallMarks;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Message.Work;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the daemon's tasks, one at a time, and reports on the worker's fitness after each. */
final class TaskLoop {
  /** Hadoop's and Hive's caches pin closed class loaders. */
  private static final int MAX_CLOSED_LOADERS = 1000;

  private final Engine engine;
  private final DaemonLink daemon;
  private final Confs confs;
  private final CallMarks marks;
  private final Output output;
  private final Cancellations cancellations;
  private final Hygiene hygiene;

  TaskLoop(
      Engine engine,
      DaemonLink daemon,
      Confs confs,
      CallMarks marks,
      Output output,
      Cancellations cancellations)
      throws IOException {
    this.hygiene = new Hygiene(engine::hasStrayProcess);
    this.engine = engine;
    this.daemon = daemon;
    this.confs = confs;
    this.marks = marks;
    this.output = output;
    this.cancellations = cancellations;
  }

  /** Ends only by an exception. */
  void run() {
    daemon.send(new Message.Ready());
    while (true) {
      switch (daemon.next()) {
        case Message.Task task -> daemon.send(perform(task));
        case Message.Release(String sessionId) -> engine.releaseSession(sessionId);
        case Message other -> throw new IllegalStateException("Unexpected " + other.getClass());
      }
    }
  }

  private Message.Done perform(Message.Task task) {
    RunningStatement statement =
        new RunningStatement(
            task,
            daemon,
            confs.with(task.session().settings()),
            marks,
            cancellations,
            Instant.now());
    List<Throwable> failures = new ArrayList<>();
    output.begin(text -> daemon.send(new Message.Log(text)));
    cancellations.begin(task.number());
    try {
      work(task.work(), statement);
    } catch (Throwable failure) {
      failures.add(failure);
    }
    cancellations.end();
    var _ = Thread.interrupted();
    statement.close(failures::add);
    output.end();
    SkepException failure = failures.isEmpty() ? null : explain(failures.getFirst());
    return new Message.Done(
        failure == null ? null : Message.Failure.of(failure),
        leftovers(failure != null).orElse(null));
  }

  private void work(Work work, RunningStatement statement) {
    switch (work) {
      case Work.Execute(String sql) -> engine.execute(sql, statement, statement);
      case Work.Describe(String sql) -> statement.columns(engine.describe(sql, statement));
      case Work.Inspect(var function) ->
          daemon.queue(new Message.Functions(List.of(engine.inspect(function, statement))));
      case Work.Survey(var classNames, var resources) ->
          daemon.queue(new Message.Surveyed(engine.survey(classNames, resources, statement)));
      case Work.Compile(var java, var resources) ->
          daemon.queue(engine.compile(java, resources, statement));
      case Work.ReadColumns(var table) ->
          daemon.queue(new Message.TableColumns(engine.columns(table, statement)));
      case Work.ListBuiltins() -> daemon.queue(new Message.Functions(engine.builtins()));
      case Work.ListDefaults() -> daemon.queue(new Message.Defaults(Confs.hiveDefaults()));
    }
  }

  private SkepException explain(Throwable thrown) {
    if (thrown instanceof StackOverflowError) {
      return new SkepException(ErrorCode.LIMIT_EXCEEDED, "The statement is nested too deeply");
    }
    SkepException failure = SkepException.from(thrown);
    if (failure.code() == ErrorCode.INTERNAL) {
      daemon.queue(new Message.Log(Throwables.getStackTraceAsString(thrown)));
    }
    return failure;
  }

  private Optional<String> leftovers(boolean hasFailed) {
    if (hasFailed && !engine.isUsable()) {
      return Optional.of("its DuckDB met a fatal error");
    }
    if (engine.closedLoaders() >= MAX_CLOSED_LOADERS) {
      return Optional.of("it has been through " + MAX_CLOSED_LOADERS + " class loaders");
    }
    return hygiene.damage().or(engine.drivesSpark() ? engine::sparkLeftovers : hygiene::leftovers);
  }
}
