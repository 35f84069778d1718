package dev.skep.spark.driver;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.execute.PlanRunner;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.statement.Workspace;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.Written;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.SparkSetup;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.wire.Request;
import dev.skep.rows.Batch;
import dev.skep.spark.link.Application;
import dev.skep.spark.link.JobFailure;
import dev.skep.spark.link.Step;
import dev.skep.spark.link.TaskFailure;
import dev.skep.spark.plan.Distributor;
import dev.skep.spark.plan.Sizing;
import dev.skep.spark.wire.Codec;
import dev.skep.spark.wire.Report;
import dev.skep.spark.wire.Work;
import dev.skep.storage.Uris;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** Runs one statement's plans as Spark jobs. */
final class SparkRunner implements PlanRunner, Application.Observer {
  private final Workspace workspace;
  private final StatementContext context;
  private final boolean sharesDisk;
  private final DoubleConsumer progress;
  private final Distributor distributor;
  private final Steps steps;
  private final Application.Jobs jobs;
  private final Set<String> warned = new HashSet<>();

  SparkRunner(
      Workspace workspace,
      Application application,
      SparkSetup setup,
      Consumer<Resource> sender,
      DoubleConsumer progress) {
    this.workspace = workspace;
    this.progress = progress;
    context = workspace.context();
    sharesDisk = setup.sharesDisk();
    Map<String, String> settings = new HashMap<>(setup.settings());
    settings.putAll(context.session().settings());
    distributor =
        new Distributor(
            workspace.functions()::builtin,
            workspace.binder().columns(),
            this::files,
            Sizing.of(settings, application.parallelism()));
    steps = new Steps(workspace, setup.hadoop(), sender);
    jobs = context.own(application.begin(this));
  }

  @Override
  public void deliver(PhysicalPlan plan, ResultSink sink) {
    try {
      jobs.stream(steps(plan, new Work.Output.Client()), bytes -> sink.rows(new Batch(bytes)));
    } catch (TaskFailure | JobFailure e) {
      throw explain(e);
    }
  }

  @Override
  public Written write(PhysicalPlan plan, Destination destination) {
    Map<String, String> stages = new HashMap<>();
    for (String root : Writes.roots(destination)) {
      requireReach(root);
      stages.put(root, context.ask(new Request.StageForExecutors(root)).orElseThrow());
    }
    try {
      List<byte[]> outcomes = jobs.collect(steps(plan, new Work.Output.Files(destination, stages)));
      return Writes.merge(
          outcomes.stream().map(bytes -> Codec.decode(bytes, Written.class)).toList(), context);
    } catch (TaskFailure | JobFailure e) {
      throw explain(e);
    }
  }

  private List<Step> steps(PhysicalPlan plan, Work.Output output) {
    return steps.of(distributor.distribute(plan.root()), output, plan.arrangement());
  }

  private List<Split> files(Plan.Scan scan) {
    List<Split> files = scan.listed();
    files.forEach(entry -> requireReach(entry.location()));
    return files;
  }

  /** An executor would read or write the same path on a disk of its own. */
  private void requireReach(String location) {
    if (!sharesDisk && Uris.localPath(location) != null) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Spark's executors cannot reach %s, which is on the server's disk. Move the data to hdfs: or s3a: with SET skep.engine=embedded, or have the operator set skep.spark.shared-disk=true"
              .formatted(location));
    }
  }

  private SkepException explain(RuntimeException failure) {
    if (failure instanceof TaskFailure task) {
      report(task.report());
      return Objects.requireNonNull(Codec.decode(task.report(), Report.class).failure())
          .toException();
    }
    Set<String> suspects = steps.userCode();
    return suspects.isEmpty()
        ? new SkepException(
            ErrorCode.INVALID_OPERATION, "Spark gave the statement up: " + failure.getMessage())
        : new SkepException(
            ErrorCode.FUNCTION_FAILED,
            "Spark gave up the statement, which calls function %s: %s"
                .formatted(String.join(" and ", suspects), failure.getMessage()));
  }

  @Override
  public void check() {
    context.checkCancelled();
  }

  @Override
  public void progress(double fraction) {
    progress.accept(fraction);
  }

  @Override
  public void report(byte[] bytes) {
    Report report = Codec.decode(bytes, Report.class);
    report.warnings().stream().filter(warned::add).forEach(context::warn);
    report.profile().forEach(workspace.functions()::addToProfile);
  }

  @Override
  public void log(String line) {
    System.err.println("INFO  : " + line);
  }
}
