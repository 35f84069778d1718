package dev.skep.spark.task;

import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Request;
import dev.skep.spark.link.Task;
import dev.skep.spark.wire.Brief;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/**
 * A statement as one task sees it. The driver's brief answers what a worker would ask the daemon.
 */
final class TaskStatement implements StatementContext {
  private static final int INSTANCE_BITS = 10;

  private final Brief brief;
  private final Task task;
  private final HiveConf conf;
  private final Path scratch;
  private final UnaryOperator<@Nullable String> marks;
  private final Resources owned = new Resources();
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private volatile @Nullable FileOutput files;

  TaskStatement(
      Brief brief, Task task, HiveConf conf, Path scratch, UnaryOperator<@Nullable String> marks) {
    this.brief = brief;
    this.task = task;
    this.conf = conf;
    this.scratch = scratch;
    this.marks = marks;
  }

  void stageIn(FileOutput output) {
    files = output;
  }

  @Override
  public SessionView session() {
    return brief.session();
  }

  @Override
  public HiveConf conf() {
    return conf;
  }

  @Override
  public Instant startTime() {
    return brief.startTime();
  }

  @Override
  public Path folder() {
    return scratch.resolve("statement");
  }

  @Override
  public <R> Optional<R> ask(Request<R> request) {
    try {
      return Optional.ofNullable(request.answerType().cast(answer(request)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable Object answer(Request<?> request) throws IOException {
    return switch (request) {
      case Request.GetFunction(QualifiedName name) -> brief.functions().get(name);
      case Request.Localize(String sha256) -> Files.copy(task.file(sha256), newPath()).toString();
      case Request.Require require
          when brief.required().get(require) instanceof List<Resource> fetched ->
          fetched.toArray(Resource[]::new);
      case Request.Require require ->
          throw new SkepException(
              ErrorCode.UNSUPPORTED,
              "on Spark, a function that asks for " + require.source() + " only once it runs");
      case Request.Stage(String root) -> Objects.requireNonNull(files).stage(root);
      default -> throw new IllegalStateException("an executor cannot answer " + request);
    };
  }

  /** A free name on the executor's disk. */
  Path newPath() {
    return scratch.resolve(UUID.randomUUID().toString());
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  @Override
  public int taskId(int instance) {
    if (instance >> INSTANCE_BITS != 0) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "On Spark, at most %d calls in one task may read their JobConf"
              .formatted(1 << INSTANCE_BITS));
    }
    return (int) (task.id() << INSTANCE_BITS | instance) & Integer.MAX_VALUE;
  }

  @Override
  public int taskPlace() {
    return task.place();
  }

  @Override
  public void checkCancelled() {
    if (task.isKilled()) {
      throw new SkepException(ErrorCode.CANCELLED, "Query was cancelled");
    }
  }

  @Override
  public void onCancel(Runnable action) {
    task.onKill(action);
  }

  @Override
  public @Nullable String markCall(@Nullable String function) {
    return marks.apply(function);
  }

  @Override
  public <T extends AutoCloseable> T own(T resource) {
    return owned.own(resource);
  }

  @Override
  public void closeWithStatement(AutoCloseable shared) {
    // The executor's other tasks may be using it.
  }

  void close(Consumer<Throwable> onFailure) {
    owned.close(onFailure);
  }
}
