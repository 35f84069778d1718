package dev.skep.spark.link;

import java.nio.file.Path;
import java.util.Iterator;

/** One attempt at one of a step's tasks, as the engine sees it. Safe on any thread. */
public interface Task {
  /** Differs for every attempt in the application. */
  long id();

  /** Its place among the tasks whose outputs follow each other. */
  int place();

  byte[] fragment();

  byte[] share();

  /** The blocks of a feed, in the order of the tasks that emitted them. Each call starts anew. */
  Iterator<byte[]> read(int feed);

  /** Waits while Spark is behind. Throws once the task is killed. */
  void emit(int partition, byte[] block);

  /** Reaches the driver if the task succeeds. */
  void report(byte[] report);

  /** Where a file that the driver has added is, on this executor. */
  Path file(String name);

  boolean isKilled();

  /** Runs the action if the task is or will be killed. */
  void onKill(Runnable action);
}
