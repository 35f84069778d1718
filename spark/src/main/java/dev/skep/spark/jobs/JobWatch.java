package dev.skep.spark.jobs;

import dev.skep.spark.link.TaskFailure;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.FetchFailed;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Follows the tasks of one statement's jobs, which Spark reports a little late. */
final class JobWatch extends SparkListener {
  private final String group;
  private final Set<Integer> stages = new HashSet<>();
  private final Set<Integer> endedJobs = new HashSet<>();
  private int tasks;
  private int done;
  private int losses;
  private @Nullable TaskFailure failure;

  JobWatch(String group) {
    this.group = group;
  }

  @Override
  public synchronized void onJobStart(SparkListenerJobStart job) {
    if (group.equals(job.properties().getProperty("spark.jobGroup.id"))) {
      for (StageInfo stage : CollectionConverters.asJava(job.stageInfos())) {
        stages.add(stage.stageId());
        tasks += stage.numTasks();
      }
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd task) {
    if (!stages.contains(task.stageId())) {
      return;
    }
    done += task.taskInfo().successful() ? 1 : 0;
    losses += task.reason() instanceof FetchFailed ? 1 : 0;
    if (failure == null
        && task.reason() instanceof ExceptionFailure reason
        && reason.exception().isDefined()
        && reason.exception().get() instanceof TaskFailure thrown
        && !thrown.isWorthRetrying()) {
      failure = thrown;
    }
  }

  @Override
  public synchronized void onJobEnd(SparkListenerJobEnd job) {
    endedJobs.add(job.jobId());
  }

  /** Whether Spark will start no further task of these jobs. */
  synchronized boolean haveEnded(List<Integer> jobs) {
    return endedJobs.containsAll(jobs);
  }

  /** How many tasks have found a part of a shuffle gone. */
  synchronized int losses() {
    return losses;
  }

  synchronized double progress() {
    return Math.min(1, (double) done / Math.max(1, tasks));
  }

  /** Throws a failure that Spark's further attempts would only repeat. */
  synchronized void check() {
    if (failure != null) {
      throw failure;
    }
  }
}
