package dev.skep.engine.worker;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.protocol.wire.CallMarks;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Request;
import dev.skep.rows.Batch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/** One task, as the engine sees it. */
final class RunningStatement implements StatementContext, ResultSink {
  private final Message.Task task;
  private final DaemonLink daemon;
  private final HiveConf conf;
  private final CallMarks marks;
  private final Cancellations cancellations;
  private final Instant startTime;
  private final Resources owned = new Resources();

  RunningStatement(
      Message.Task task,
      DaemonLink daemon,
      HiveConf conf,
      CallMarks marks,
      Cancellations cancellations,
      Instant startTime) {
    this.task = task;
    this.daemon = daemon;
    this.conf = conf;
    this.marks = marks;
    this.cancellations = cancellations;
    this.startTime = startTime;
  }

  @Override
  public SessionView session() {
    return task.session();
  }

  @Override
  public HiveConf conf() {
    return conf;
  }

  @Override
  public Instant startTime() {
    return startTime;
  }

  @Override
  public Path folder() {
    return Path.of("").toAbsolutePath();
  }

  @Override
  public <R> Optional<R> ask(Request<R> request) {
    return daemon.ask(request);
  }

  @Override
  public void beginOwnCode() {
    daemon.ask(new Request.RunOwnCode());
  }

  @Override
  public void warn(String message) {
    daemon.send(new Message.Warning(message));
  }

  @Override
  public void checkCancelled() {
    if (cancellations.isCancelled(task.number())) {
      throw new SkepException(ErrorCode.CANCELLED, "Query was cancelled");
    }
  }

  @Override
  public void onCancel(Runnable action) {
    cancellations.onCancel(task.number(), action);
  }

  @Override
  public @Nullable String markCall(@Nullable String function) {
    return marks.mark(function);
  }

  @Override
  public IntUnaryOperator partMarker() {
    return marks.partMarker();
  }

  @Override
  public <T extends AutoCloseable> T own(T resource) {
    return owned.own(resource);
  }

  @Override
  public void columns(List<ResultColumn> columns) {
    daemon.queue(new Message.Columns(columns));
  }

  @Override
  public void rows(Batch batch) {
    daemon.send(new Message.Rows(batch));
  }

  @Override
  public void updateCount(long count) {
    daemon.queue(new Message.UpdateCount(count));
  }

  @Override
  public void progress(double fraction) {
    daemon.send(new Message.Progress(fraction));
  }

  @Override
  public void profile(List<FunctionUse> functions) {
    if (!functions.isEmpty()) {
      daemon.send(new Message.Profile(functions));
    }
  }

  void close(Consumer<Throwable> onFailure) {
    owned.close(onFailure);
  }
}
