package dev.skep.engine.function.call;

import dev.skep.engine.context.StatementContext;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/**
 * What {@link MapredContext#get} gives. Functions make unique ids of their task's number and a
 * counter, so instances that share a call site must not share a task.
 */
public final class HiveTask extends MapredContext {
  /** Hive's own setter takes no subclass. */
  static final ThreadLocal<@Nullable MapredContext> CURRENT = current();

  private final StatementContext statement;
  private final AtomicInteger numbers;
  private @Nullable JobConf job;

  HiveTask(StatementContext statement, AtomicInteger numbers) {
    super(true, null);
    this.statement = statement;
    this.numbers = numbers;
    setReporter(Reporter.NULL);
  }

  /** Made on demand, since copying the settings takes as long as a small query. */
  @Override
  public synchronized JobConf getJobConf() {
    if (job == null) {
      int number = statement.taskId(numbers.getAndIncrement());
      String start = Long.toString(statement.startTime().toEpochMilli());
      var attempt = new TaskAttemptID(start, 1, TaskType.MAP, number, 0);
      job = new JobConf(statement.conf());
      job.setInt(MRJobConfig.TASK_PARTITION, number);
      job.setBoolean(MRJobConfig.TASK_ISMAP, true);
      job.set(MRJobConfig.TASK_ATTEMPT_ID, attempt.toString());
      job.set(MRJobConfig.TASK_ID, attempt.getTaskID().toString());
      job.set(MRJobConfig.ID, attempt.getJobID().toString());
    }
    return job;
  }

  @SuppressWarnings("unchecked")
  private static ThreadLocal<@Nullable MapredContext> current() {
    try {
      return (ThreadLocal<@Nullable MapredContext>)
          MethodHandles.privateLookupIn(MapredContext.class, MethodHandles.lookup())
              .findStaticVarHandle(MapredContext.class, "contexts", ThreadLocal.class)
              .get();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Hive lacks MapredContext.contexts", e);
    }
  }
}
