package dev.skep.spark.jobs;

import static dev.skep.spark.jobs.SparkApplication.asSpark;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.spark.link.Application;
import dev.skep.spark.link.JobFailure;
import dev.skep.spark.link.Shuffle;
import dev.skep.spark.link.Step;
import dev.skep.spark.link.TaskFailure;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.UnionRDD;
import org.apache.spark.storage.BlockResult;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;
import scala.Option;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** Turns one statement's steps into RDDs, and runs them. */
final class SparkJobs implements Application.Jobs {
  /** A result up to this size comes back with its tasks. The rest waits on the executors' disks. */
  private static final long DIRECT_BYTES = 8 << 20;

  private static final int ATTEMPTS = 4;
  private static final Duration POLL = Duration.ofMillis(20);
  private static final int POLLS_PER_REPORT = 25;
  private static final int POLLS_TO_STOP = 500;

  private final SparkContext spark;
  private final Application.Observer observer;
  private final JobWatch watch;
  private final CollectionAccumulator<byte[]> reports;
  private final IdentityHashMap<Shuffle, RDD<Tuple2<Long, byte[]>>> shuffles =
      new IdentityHashMap<>();
  private final List<JavaRDD<byte[]>> results = new ArrayList<>();

  /** A task's blocks, unless they are too many. */
  private record Head(List<byte[]> blocks, boolean complete) implements Serializable {
    static Head of(Iterator<byte[]> all, long limit) {
      List<byte[]> blocks = new ArrayList<>();
      for (long bytes = 0; all.hasNext(); ) {
        blocks.add(all.next());
        bytes += blocks.getLast().length;
        if (bytes > limit) {
          return new Head(List.of(), false);
        }
      }
      return new Head(blocks, true);
    }
  }

  SparkJobs(SparkContext spark, Application.Observer observer) {
    this.spark = spark;
    this.observer = observer;
    String group = UUID.randomUUID().toString();
    spark.setJobGroup(group, "A statement of Skep", false);
    // Spares Spark a walk of the stack for each RDD.
    spark.setCallSite("Skep");
    watch = new JobWatch(group);
    spark.addSparkListener(watch);
    reports = spark.collectionAccumulator();
  }

  @Override
  public List<byte[]> collect(List<Step> steps) {
    return startingOver(() -> run(result(steps), Long.MAX_VALUE)).stream()
        .flatMap(head -> head.blocks().stream())
        .toList();
  }

  @Override
  public void stream(List<Step> steps, Consumer<byte[]> consumer) {
    List<Head> heads =
        startingOver(
            () -> {
              JavaRDD<byte[]> kept = result(steps).persist(StorageLevel.DISK_ONLY());
              return run(kept, DIRECT_BYTES / kept.getNumPartitions());
            });
    JavaRDD<byte[]> result = results.getLast();
    for (int i = 0; i < heads.size(); i++) {
      int partition = i;
      Iterator<byte[]> blocks =
          heads.get(i).complete()
              ? heads.get(i).blocks().iterator()
              : asSpark(() -> fetch(result, partition));
      while (asSpark(blocks::hasNext)) {
        observer.check();
        consumer.accept(asSpark(blocks::next));
      }
    }
  }

  /**
   * When a lost shuffle could come out otherwise, Spark gives up a job whose last stage has begun
   * to finish. Nothing has been delivered or committed by then, so all of it can run again.
   */
  private List<Head> startingOver(Supplier<List<Head>> job) {
    for (int attempt = 1; ; attempt++) {
      int losses = watch.losses();
      try {
        return asSpark(job);
      } catch (JobFailure e) {
        if (attempt == ATTEMPTS || watch.losses() == losses || shufflesRepeat()) {
          throw e;
        }
        observer.log("Starting over, since rows that may not come out the same were lost");
        free();
      }
    }
  }

  private boolean shufflesRepeat() {
    return shuffles.values().stream()
        .noneMatch(
            rows -> rows.outputDeterministicLevel().equals(DeterministicLevel.INDETERMINATE()));
  }

  /** A large partition passes through the driver's disk. One that was lost is computed again. */
  @SuppressWarnings("unchecked")
  private Iterator<byte[]> fetch(JavaRDD<byte[]> result, int partition) {
    for (int attempt = 1; ; attempt++) {
      Option<BlockResult> found =
          spark.env().blockManager().get(new RDDBlockId(result.id(), partition), result.classTag());
      if (found.isDefined()) {
        return (Iterator<byte[]>) (Iterator<?>) CollectionConverters.asJava(found.get().data());
      }
      if (attempt == ATTEMPTS || !shufflesRepeat()) {
        throw new JobFailure(
            "a part of the result was lost with its executor, and cannot be computed again");
      }
      RDD<byte[]> lost = PartitionPruningRDD.create(result.rdd(), index -> index.equals(partition));
      var _ = run(lost.toJavaRDD(), 0);
    }
  }

  private JavaRDD<byte[]> result(List<Step> steps) {
    results.add(union(steps).toJavaRDD().map(Tuple2::_2));
    return results.getLast();
  }

  private RDD<Tuple2<Long, byte[]>> union(List<Step> steps) {
    List<RDD<Tuple2<Long, byte[]>>> parts = new ArrayList<>();
    for (Step step : steps) {
      List<StepRdd.Feed> feeds =
          step.feeds().stream()
              .map(feed -> new StepRdd.Feed(shuffled(feed.shuffle()), feed.whole()))
              .toList();
      parts.add(new StepRdd(spark, step, feeds, reports));
    }
    return parts.size() == 1
        ? parts.getFirst()
        : new UnionRDD<>(
            spark, CollectionConverters.asScala(parts).toList(), ClassTag.apply(Tuple2.class));
  }

  private RDD<Tuple2<Long, byte[]>> shuffled(Shuffle shuffle) {
    RDD<Tuple2<Long, byte[]>> known = shuffles.get(shuffle);
    if (known == null) {
      known =
          new JavaPairRDD<Long, byte[]>(
                  union(shuffle.steps()), ClassTag.apply(Long.class), ClassTag.apply(byte[].class))
              .repartitionAndSortWithinPartitions(
                  new BlockKeys(shuffle.partitions()), Comparator.naturalOrder())
              .rdd();
      shuffles.put(shuffle, known);
    }
    return known;
  }

  private List<Head> run(JavaRDD<byte[]> blocks, long limit) {
    observer.check();
    JavaFutureAction<List<Head>> job =
        blocks.mapPartitions(all -> List.of(Head.of(all, limit)).iterator()).collectAsync();
    observer.log("Spark job %s of %s".formatted(job.jobIds().getFirst(), spark.applicationId()));
    try {
      return await(job);
    } catch (RuntimeException e) {
      job.cancel(true);
      for (int i = 0; i < POLLS_TO_STOP && !hasStopped(job); i++) {
        Uninterruptibles.sleepUninterruptibly(POLL);
      }
      throw e;
    } finally {
      reports.value().forEach(observer::report);
      reports.reset();
    }
  }

  private boolean hasStopped(JavaFutureAction<?> job) {
    return spark.isStopped()
        || (watch.haveEnded(job.jobIds()) && !SparkApplication.runsTasks(spark));
  }

  private <T> T await(JavaFutureAction<T> job) {
    for (int polls = 1; ; polls++) {
      try {
        return Uninterruptibles.getUninterruptibly(job, POLL);
      } catch (TimeoutException _) {
        observer.check();
        watch.check();
        if (polls % POLLS_PER_REPORT == 0) {
          observer.progress(watch.progress());
        }
      } catch (ExecutionException e) {
        List<Throwable> causes = Throwables.getCausalChain(e);
        throw causes.stream()
            .filter(TaskFailure.class::isInstance)
            .map(RuntimeException.class::cast)
            .findFirst()
            .orElseGet(
                () ->
                    new JobFailure(
                        String.valueOf(causes.get(Math.min(1, causes.size() - 1)).getMessage())
                            .lines()
                            .findFirst()
                            .orElse("")));
      }
    }
  }

  private void free() {
    asSpark(
        () -> {
          results.forEach(result -> result.unpersist(false));
          shuffles.values().forEach(shuffled -> shuffled.cleanShuffleDependencies(false));
          return results;
        });
    results.clear();
    shuffles.clear();
  }

  @Override
  public void close() {
    if (!spark.isStopped()) {
      spark.removeSparkListener(watch);
      free();
    }
  }
}
