package dev.skep.spark.jobs;

import dev.skep.spark.link.Step;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.rdd.RDD;
import org.apache.spark.util.CollectionAccumulator;
import scala.Enumeration;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** A step as an RDD of keyed blocks. */
final class StepRdd extends RDD<Tuple2<Long, byte[]>> {
  private static final long serialVersionUID = 1;

  private final byte[] fragment;
  private final transient List<byte[]> shares;
  private final List<Feed> feeds;
  private final boolean repeatable;
  private final CollectionAccumulator<byte[]> reports;

  /** A shuffle that the step reads. */
  static final class Feed extends NarrowDependency<Tuple2<Long, byte[]>> {
    private static final long serialVersionUID = 1;

    private final boolean whole;

    Feed(RDD<Tuple2<Long, byte[]>> shuffled, boolean whole) {
      super(shuffled);
      this.whole = whole;
    }

    int partitionFor(int task) {
      return whole ? 0 : task;
    }

    @Override
    public Seq<Object> getParents(int task) {
      return CollectionConverters.asScala(List.<Object>of(partitionFor(task))).toList();
    }
  }

  /** What one task reads: a share of its tables, and a partition of each feed. */
  private record Share(int index, byte[] files, List<Partition> fed) implements Partition {}

  StepRdd(SparkContext spark, Step step, List<Feed> feeds, CollectionAccumulator<byte[]> reports) {
    super(
        spark,
        CollectionConverters.asScala(List.<Dependency<?>>copyOf(feeds)).toList(),
        ClassTag.apply(Tuple2.class));
    this.fragment = step.fragment();
    this.shares = step.shares();
    this.feeds = feeds;
    this.repeatable = step.repeatable();
    this.reports = reports;
  }

  @Override
  public Partition[] getPartitions() {
    Partition[] all = new Partition[shares.size()];
    Arrays.setAll(
        all,
        task ->
            new Share(
                task,
                shares.get(task),
                feeds.stream()
                    .map(feed -> feed.rdd().partitions()[feed.partitionFor(task)])
                    .toList()));
    return all;
  }

  /** Spark then runs all of its readers again after a loss, rather than mix two outcomes. */
  @Override
  public Enumeration.Value getOutputDeterministicLevel() {
    return repeatable ? super.getOutputDeterministicLevel() : DeterministicLevel.INDETERMINATE();
  }

  @Override
  public scala.collection.Iterator<Tuple2<Long, byte[]>> compute(
      Partition partition, TaskContext context) {
    Share share = (Share) partition;
    var task =
        new RunningTask(
            context,
            fragment,
            share.files(),
            feed -> feeds.get(feed).rdd().iterator(share.fed().get(feed), context),
            reports);
    return CollectionConverters.asScala(task.start(ExecutorEngine.get()));
  }
}
