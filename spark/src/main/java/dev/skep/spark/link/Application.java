package dev.skep.spark.link;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A running Spark application, as the engine sees it. It runs one statement at a time. */
public interface Application {
  /** Sends a file to every executor, present and future. It must stay where it is. */
  void addFile(Path file);

  /** How many tasks can run at once. */
  int parallelism();

  /** Whether it has stopped, or still runs tasks of a statement that has ended. */
  boolean isSpoiled();

  Jobs begin(Observer observer);

  /** A statement's jobs. They throw a {@link TaskFailure} or a {@link JobFailure}. */
  interface Jobs extends AutoCloseable {
    /** Gives the blocks that the steps emit, in order, and holds few of them at a time. */
    void stream(List<Step> steps, Consumer<byte[]> blocks);

    /** Gives the few blocks of one successful attempt at each task. */
    List<byte[]> collect(List<Step> steps);

    /** Frees the statement's shuffles and results. */
    @Override
    void close();
  }

  /** Is told how a statement's jobs are doing, on the thread that runs them. */
  interface Observer {
    /** Called often. What it throws cancels the job. */
    void check();

    void progress(double fraction);

    void report(byte[] report);

    void log(String line);
  }
}
