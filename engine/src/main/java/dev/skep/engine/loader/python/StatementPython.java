package dev.skep.engine.loader.python;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.loader.python.Interpreters.FileSet;
import dev.skep.engine.loader.python.Interpreters.Held;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The interpreters that one statement has borrowed: for each set of files, one per core in use. */
public final class StatementPython implements AutoCloseable {
  private record Place(FileSet key, int core) {}

  private final Interpreters pool;
  private final StatementContext context;
  private final Map<Thread, Integer> cores = new HashMap<>();
  private final Map<Place, Line> lines = new ConcurrentHashMap<>();
  private int sites;
  private volatile boolean closed;

  public StatementPython(Interpreters pool, StatementContext context) {
    this.pool = pool;
    this.context = context;
    context.onCancel(() -> lines.values().forEach(line -> line.held.interpreter().kill()));
  }

  /** The way to this thread's interpreter for the function. Any thread may use it. */
  public synchronized Line line(FunctionDefinition function) {
    List<Resource> files =
        function.resources().stream().filter(file -> file.kind() != Resource.Kind.JAR).toList();
    var key =
        new FileSet(
            function.version() == 0 && !files.isEmpty() ? context.session().id() : null, files);
    int next = cores.size() % Interpreters.MOST_IN_USE;
    var place = new Place(key, cores.computeIfAbsent(Thread.currentThread(), _ -> next));
    checkOpen();
    Line line = lines.get(place);
    if (line == null || !line.isAlive()) {
      line = new Line(pool.borrow(key, context));
      if (lines.put(place, line) instanceof Line dead) {
        pool.discard(dead.held);
      }
    }
    return line;
  }

  /** A number by which an interpreter can know an instance of a function. */
  public synchronized int nextSite() {
    return sites++;
  }

  /** An interpreter that is still at work belongs to a statement that has failed, and is killed. */
  @Override
  public synchronized void close() {
    closed = true;
    for (Line line : lines.values()) {
      if (line.lock.tryLock() && line.resetAndUnlock()) {
        pool.giveBack(line.held);
      } else {
        pool.discard(line.held);
      }
    }
    lines.clear();
  }

  private void checkOpen() {
    context.checkCancelled();
    if (closed) {
      throw new SkepException(ErrorCode.CANCELLED, "The statement has ended");
    }
  }

  /** One interpreter, for as long as the statement lasts. */
  public final class Line {
    private final Held held;
    private final Lock lock = new ReentrantLock();

    private Line(Held held) {
      this.held = held;
    }

    public boolean isAlive() {
      return held.interpreter().isAlive();
    }

    /**
     * @param request its parts, each up to its position
     */
    public ByteBuffer exchange(List<ByteBuffer> request) {
      lock.lock();
      try {
        checkOpen();
        return held.interpreter().exchange(request);
      } catch (RuntimeException e) {
        checkOpen();
        throw e;
      } finally {
        lock.unlock();
      }
    }

    private boolean resetAndUnlock() {
      try {
        return isAlive() && held.interpreter().reset();
      } finally {
        lock.unlock();
      }
    }
  }
}
