package dev.skep.engine.stage;

import dev.skep.engine.duckdb.Chunk;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Passes chunks from a producer to a consumer, and holds the producer back when it is ahead. */
final class Handoff {
  private static final int CAPACITY = 8;

  private final Lock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Queue<Chunk> chunks = new ArrayDeque<>();
  private boolean ended;
  private @Nullable SkepException failure;

  /** Takes over the chunk. Throws if the consumer wants no more. */
  void put(Chunk chunk) {
    lock.lock();
    try {
      while (failure == null && chunks.size() >= CAPACITY) {
        changed.awaitUninterruptibly();
      }
      if (failure != null) {
        chunk.close();
        throw failure;
      }
      chunks.add(chunk);
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** The next chunk, or null at the end. Throws the producer's failure. */
  @Nullable Chunk take() {
    lock.lock();
    try {
      while (!ended && chunks.isEmpty()) {
        changed.awaitUninterruptibly();
      }
      if (failure != null) {
        throw failure;
      }
      // The producer is woken for several chunks at once.
      if (chunks.size() <= CAPACITY / 2) {
        changed.signalAll();
      }
      return chunks.poll();
    } finally {
      lock.unlock();
    }
  }

  void end(@Nullable SkepException cause) {
    lock.lock();
    try {
      ended = true;
      if (failure == null && cause != null) {
        failure = cause;
        chunks.forEach(Chunk::close);
        chunks.clear();
      }
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  void abort() {
    end(new SkepException(ErrorCode.CANCELLED, "The statement needs no more rows"));
  }
}
