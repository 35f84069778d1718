package dev.skep.spark.task;

import com.google.common.base.Throwables;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.function.Builtins;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.statement.Workspace;
import dev.skep.engine.table.ScanShare;
import dev.skep.engine.worker.Confs;
import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Request;
import dev.skep.rows.Batch;
import dev.skep.spark.link.Task;
import dev.skep.spark.link.TaskFailure;
import dev.skep.spark.wire.Brief;
import dev.skep.spark.wire.Codec;
import dev.skep.spark.wire.Envelope;
import dev.skep.spark.wire.FunctionName;
import dev.skep.spark.wire.Report;
import dev.skep.spark.wire.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/** Runs an executor's tasks, each on the engine that a worker has, with one thread. */
public final class TaskRunner implements Consumer<Task> {
  private final Path scratch;
  private final long memory;
  private final UnaryOperator<@Nullable String> marks;
  private final Builtins builtins = new Builtins();
  private final StatementFiles files;
  private final Map<Map<String, String>, Confs> confs = new ConcurrentHashMap<>();
  private final Deque<DuckDb> idle = new ConcurrentLinkedDeque<>();

  /**
   * @param memory for each task's joins, groups and sorts, beyond which they spill
   * @param remote whether this is another process than the driver
   * @param marks notes the function that a thread is in, as {@link StatementContext#markCall} does
   */
  public TaskRunner(
      Path scratch, long memory, boolean remote, UnaryOperator<@Nullable String> marks) {
    this.scratch = scratch;
    this.memory = memory;
    this.marks = marks;
    this.files = new StatementFiles(scratch, remote);
  }

  @Override
  public void accept(Task task) {
    Envelope envelope = Codec.decode(task.fragment(), Envelope.class);
    Brief brief = envelope.brief();
    HiveConf conf =
        confs
            .computeIfAbsent(brief.hadoop(), hadoop -> new Confs(hadoop))
            .with(brief.session().settings());
    Supplier<TaskStatement> contexts = () -> new TaskStatement(brief, task, conf, scratch, marks);
    TaskStatement context = contexts.get();
    List<Throwable> failures = new ArrayList<>();
    Workspace workspace = null;
    try {
      StatementCode code = files.enter(brief.id(), contexts);
      context.own(files::leave);
      workspace = new Workspace(context, code, builtins, borrow(context), _ -> {});
      run(task, context, workspace, load(envelope, workspace));
    } catch (Throwable thrown) {
      failures.add(thrown);
    }
    context.close(failures::add);

    SkepException failure = failures.isEmpty() ? null : SkepException.from(failures.getFirst());
    boolean functionFailed = failure != null && failure.code() == ErrorCode.FUNCTION_FAILED;
    byte[] report =
        Codec.encode(
            new Report(
                context.warnings(),
                workspace == null ? List.of() : workspace.functions().profile(functionFailed),
                failure == null ? null : Message.Failure.of(failure)));
    if (failure != null) {
      if (failure.code() == ErrorCode.INTERNAL) {
        System.err.print(Throwables.getStackTraceAsString(failure));
      }
      boolean mayPass =
          !functionFailed
              && Throwables.getCausalChain(failure).stream()
                  .anyMatch(IOException.class::isInstance);
      throw new TaskFailure(failure.detail(), report, mayPass);
    }
    task.report(report);
  }

  private DuckDb borrow(TaskStatement context) {
    DuckDb database =
        Objects.requireNonNullElseGet(
            idle.poll(), () -> DuckDb.openSingleThreaded(memory, context.newPath()));
    context.own(() -> idle.push(database));
    return database;
  }

  /** Loads the functions, and with them places their files. */
  private Work load(Envelope envelope, Workspace workspace) throws IOException {
    Work work =
        Codec.decode(
            envelope.work(),
            Work.class,
            read -> read instanceof FunctionName name ? name.resolve(workspace.functions()) : read);
    for (Request.Require required : envelope.brief().required().keySet()) {
      if (required.kind() == Resource.Kind.FILE) {
        workspace.code().require(List.of(), List.of(required.source()));
      }
    }
    files.linkIntoWorkingDirectory();
    workspace.binder().columns().skipTo(work.lastColumn());
    return work;
  }

  private static void run(Task task, TaskStatement context, Workspace workspace, Work work)
      throws IOException {
    supplyInputs(task, workspace, work);
    var plan = new PhysicalPlan(work.plan(), work.arrangement());
    switch (work.output()) {
      case Work.Output.Shuffled shuffled ->
          new ShuffleOutput(task, shuffled).run(workspace, work.plan());
      case Work.Output.Client _ -> workspace.local().deliver(plan, new Batches(task));
      case Work.Output.Files into -> {
        FileOutput output = new FileOutput(context, into.stages());
        context.stageIn(output);
        task.emit(
            0, Codec.encode(output.publish(workspace.local().write(plan, into.destination()))));
      }
    }
    workspace.execution().finish();
  }

  private static void supplyInputs(Task task, Workspace workspace, Work work) {
    Iterator<?> shares = Codec.decode(task.share(), List.class).iterator();
    int feed = 0;
    for (Work.Input input : work.inputs()) {
      String select =
          switch (input) {
            case Work.Input.Table(var _, Plan.Scan scan) ->
                workspace.reader().sql(scan, (ScanShare) shares.next());
            case Work.Input.Shuffled(Plan source, long rows) ->
                "SELECT * FROM "
                    + workspace
                        .execution()
                        .source(new ShuffleSource(task, feed++, source.columns(), rows));
          };
      workspace.local().supply(input.source(), select);
    }
  }

  /** Emits a result's batches as the client will get them. */
  private record Batches(Task task) implements ResultSink {
    @Override
    public void rows(Batch batch) {
      task.emit(0, batch.bytes());
    }

    @Override
    public void columns(List<ResultColumn> columns) {}

    @Override
    public void updateCount(long count) {}

    @Override
    public void progress(double fraction) {}
  }
}
