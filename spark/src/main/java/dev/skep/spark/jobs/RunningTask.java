package dev.skep.spark.jobs;

import com.google.common.collect.AbstractIterator;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.spark.link.IsolatedLoader;
import dev.skep.spark.link.Shuffle;
import dev.skep.spark.link.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** A task on an executor. The engine pushes blocks while Spark pulls, so it gets its own thread. */
final class RunningTask implements Task {
  private static final long STACK_BYTES = 64L << 20;
  private static final Duration POLL = Duration.ofMillis(20);

  private record Block(int partition, byte[] bytes) {}

  private static final Block END = new Block(0, new byte[0]);

  private final TaskContext context;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final byte[] fragment;
  private final byte[] share;
  private final IntFunction<scala.collection.Iterator<Tuple2<Long, byte[]>>> feeds;
  private final CollectionAccumulator<byte[]> reports;
  private final BlockingQueue<Block> output = new ArrayBlockingQueue<>(8);
  private final CompletableFuture<Boolean> killed = new CompletableFuture<>();
  private volatile @Nullable Throwable failure;

  RunningTask(
      TaskContext context,
      byte[] fragment,
      byte[] share,
      IntFunction<scala.collection.Iterator<Tuple2<Long, byte[]>>> feeds,
      CollectionAccumulator<byte[]> reports) {
    this.context = context;
    this.fragment = fragment;
    this.share = share;
    this.feeds = feeds;
    this.reports = reports;
  }

  Iterator<Tuple2<Long, byte[]>> start(Consumer<Task> engine) {
    Thread thread =
        Thread.ofPlatform()
            .name("skep-" + Thread.currentThread().getName())
            .daemon()
            .stackSize(STACK_BYTES)
            .inheritInheritableThreadLocals(false)
            .unstarted(() -> run(engine));
    thread.setContextClassLoader(engine.getClass().getClassLoader());
    // Spark counts the task as running until its code has really stopped.
    Runnable stop =
        () -> {
          killed.complete(true);
          Uninterruptibles.joinUninterruptibly(thread);
        };
    context.addTaskCompletionListener((TaskCompletionListener) _ -> stop.run());
    thread.start();
    return new AbstractIterator<>() {
      private long count;

      @Override
      protected @Nullable Tuple2<Long, byte[]> computeNext() {
        Block block = take(stop);
        if (block == null) {
          return endOfData();
        }
        int task = context.partitionId();
        int partition = block.partition() == Shuffle.OWN_PARTITION ? task : block.partition();
        return new Tuple2<>(BlockKeys.key(partition, task, count++), block.bytes());
      }
    };
  }

  private void run(Consumer<Task> engine) {
    try {
      engine.accept(this);
    } catch (Throwable thrown) {
      failure = thrown;
    }
    var _ = offer(END);
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable Block take(Runnable stop) {
    Block block = null;
    while (block == null) {
      if (context.isInterrupted()) {
        stop.run();
        context.killTaskIfInterrupted();
      }
      try {
        block = output.poll(POLL.toMillis(), TimeUnit.MILLISECONDS);
      } catch (InterruptedException _) {
        // Spark marks a task as killed before it interrupts it.
      }
    }
    if (block != END) {
      return block;
    }
    if (failure instanceof Throwable thrown) {
      // Where a feed was lost, Spark has noted that in the context, and goes by its note.
      throw thrown instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(thrown);
    }
    return null;
  }

  private boolean offer(Block block) {
    while (!isKilled()) {
      try {
        if (output.offer(block, POLL.toMillis(), TimeUnit.MILLISECONDS)) {
          return true;
        }
      } catch (InterruptedException _) {
        // Only a function can have left this thread interrupted.
      }
    }
    return false;
  }

  @Override
  public void emit(int partition, byte[] block) {
    if (!offer(new Block(partition, block))) {
      throw new CancellationException("the task was killed");
    }
  }

  @Override
  public Iterator<byte[]> read(int feed) {
    var blocks = asTask(() -> feeds.apply(feed));
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return asTask(blocks::hasNext);
      }

      @Override
      public byte[] next() {
        return asTask(blocks::next)._2();
      }
    };
  }

  /** Runs Spark's code on one of the engine's threads. */
  private <T> T asTask(Supplier<T> code) {
    TaskContext$.MODULE$.setTaskContext(context);
    try {
      return IsolatedLoader.call(loader, code);
    } catch (Exception e) {
      // Scala throws checked exceptions undeclared. Whatever it is, another attempt may do better.
      throw new UncheckedIOException(
          new IOException("a shuffle cannot be read: " + e.getMessage(), e));
    } finally {
      TaskContext$.MODULE$.unset();
    }
  }

  @Override
  public long id() {
    return context.taskAttemptId();
  }

  @Override
  public int place() {
    return context.partitionId();
  }

  @Override
  public byte[] fragment() {
    return fragment;
  }

  @Override
  public byte[] share() {
    return share;
  }

  @Override
  public void report(byte[] report) {
    reports.add(report);
  }

  @Override
  public Path file(String name) {
    return Path.of(SparkFiles.get(name));
  }

  @Override
  public boolean isKilled() {
    return killed.isDone();
  }

  @Override
  public void onKill(Runnable action) {
    var _ = killed.thenRun(action);
  }
}
