package dev.skep.engine.worker;

import java.util.ArrayList;
import java.util.List;

/** Which task is cancelled. A cancel may come before its task does, or after that has ended. */
final class Cancellations {
  private final List<Runnable> actions = new ArrayList<>();
  private volatile long cancelled;
  private long current;

  synchronized void begin(long task) {
    current = task;
    actions.clear();
  }

  /** Waits for actions that are running, so that none meets a closed resource. */
  void end() {
    begin(-1);
  }

  boolean isCancelled(long task) {
    return cancelled == task;
  }

  synchronized void onCancel(long task, Runnable action) {
    if (task == current) {
      actions.add(action);
      if (isCancelled(task)) {
        cancel(task);
      }
    }
  }

  /** The actions get a thread of their own, because the caller must go on watching the daemon. */
  void cancel(long task) {
    cancelled = task;
    Thread.ofPlatform().name("skep-cancel").daemon().start(() -> runActions(task));
  }

  private synchronized void runActions(long task) {
    while (task == current && !actions.isEmpty()) {
      actions.removeFirst().run();
    }
  }
}
