package dev.skep.protocol;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/** What one owner must close, newest first. Safe on any thread. */
public final class Resources {
  private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

  public <T extends AutoCloseable> T own(T resource) {
    open.push(resource);
    return resource;
  }

  /** Closes every resource, whichever of them fail. */
  public void close(Consumer<Throwable> onFailure) {
    for (AutoCloseable resource = open.poll(); resource != null; resource = open.poll()) {
      try {
        resource.close();
      } catch (Throwable failure) {
        onFailure.accept(failure);
      }
    }
  }
}
