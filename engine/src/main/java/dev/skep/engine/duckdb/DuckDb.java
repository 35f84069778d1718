package dev.skep.engine.duckdb;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.engine.value.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;

/** A worker's in-memory DuckDB, with its threads and idle connections. */
public final class DuckDb implements AutoCloseable {
  static final String SPILL_LIMIT = "max_temp_directory_size";

  /** Enough for DuckDB to recurse through an expression of {@code max_expression_depth}. */
  private static final long STACK_BYTES = 64L << 20;

  private static final ThreadFactory THREADS =
      Thread.ofPlatform()
          .name("skep-engine-", 1)
          .daemon()
          .stackSize(STACK_BYTES)
          .inheritInheritableThreadLocals(false)
          .factory();

  private final long database;
  private final int threadCount;
  private final long taskState;
  private final List<Thread> taskThreads = new ArrayList<>();
  private final Deque<Long> idle = new ConcurrentLinkedDeque<>();
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, THREADS);
  private final Registrations registrations;
  private final SourceFunction sources;

  /** Opens it with the limits in the {@code skep.engine.*} system properties. */
  public static DuckDb open() {
    Map<String, String> settings = new LinkedHashMap<>();
    Long memory = Long.getLong("skep.engine.memory");
    if (memory != null) {
      settings.put("memory_limit", memory + "B");
    }
    // With no folder, nothing spills: DuckDB's default would be the statement's working directory.
    settings.put("temp_directory", System.getProperty("skep.engine.spillFolder", ""));
    Long spill = Long.getLong("skep.engine.spill");
    if (spill != null) {
      settings.put(SPILL_LIMIT, spill + "B");
    }
    return new DuckDb(
        Integer.getInteger("skep.engine.threads", Runtime.getRuntime().availableProcessors()),
        settings);
  }

  /** Opens one that runs each query on the thread that asks for it. */
  public static DuckDb openSingleThreaded(long memory, Path spillFolder) {
    return new DuckDb(
        1, Map.of("memory_limit", memory + "B", "temp_directory", spillFolder.toString()));
  }

  DuckDb(int threadCount, Map<String, String> limits) {
    this.threadCount = threadCount;
    Map<String, String> settings = new LinkedHashMap<>(limits);
    settings.put("autoinstall_known_extensions", "false");
    settings.put("autoload_known_extensions", "false");
    settings.put("allow_community_extensions", "false");
    // A file may be rewritten within the resolution of its modification time.
    settings.put("enable_external_file_cache", "false");
    // Every thread is Java's, so a callback needs no attaching and nested queries stay parallel.
    settings.put("threads", Integer.toString(threadCount));
    settings.put("external_threads", Integer.toString(threadCount));
    database = openDatabase(settings);
    long connection = borrow();
    // DuckDB accepts the spill limit when it opens, but enforces it only once it is SET.
    String spill = limits.get(SPILL_LIMIT);
    if (spill != null) {
      Query.run(
          connection,
          "SET " + SPILL_LIMIT + " = " + SqlText.string(spill),
          IllegalStateException::new);
    }
    registrations = new Registrations(this);
    sources = new SourceFunction(connection, threadCount);
    release(connection);
    taskState = Api.CREATE_TASK_STATE.call(database);
    // The thread that runs a statement is the last of them.
    for (int i = 1; i < threadCount; i++) {
      taskThreads.add(startThread(() -> Api.EXECUTE_TASKS_STATE.call(taskState)));
    }
    timer.setRemoveOnCancelPolicy(true);
    timer.prestartCoreThread();
  }

  /** Starts a thread on which queries may run. */
  public static Thread startThread(Runnable task) {
    Thread thread = THREADS.newThread(task);
    thread.setContextClassLoader(DuckDb.class.getClassLoader());
    thread.start();
    return thread;
  }

  /** False after a fatal error, from which a database does not recover. */
  public boolean isUsable() {
    try {
      long connection = borrow();
      Query.run(connection, "SELECT 1", IllegalStateException::new);
      release(connection);
      return true;
    } catch (IllegalStateException e) {
      return false;
    }
  }

  int threadCount() {
    return threadCount;
  }

  public ScheduledThreadPoolExecutor timer() {
    return timer;
  }

  Registrations registrations() {
    return registrations;
  }

  SourceFunction sources() {
    return sources;
  }

  void dropTable(String name) {
    long connection = borrow();
    try {
      Query.run(connection, "DROP TABLE IF EXISTS " + name, IllegalStateException::new);
    } finally {
      release(connection);
    }
  }

  long borrow() {
    Long connection = idle.poll();
    return connection != null ? connection : connect();
  }

  void release(long connection) {
    idle.push(connection);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    for (Thread thread : taskThreads) {
      // Repeated, since a thread that is only just starting misses the signal.
      do {
        Api.FINISH_EXECUTION.call(taskState);
      } while (!joined(thread));
    }
    Api.DESTROY_TASK_STATE.call(taskState);
    idle.forEach(Api.DISCONNECT::destroy);
    Api.CLOSE.destroy(database);
  }

  private static boolean joined(Thread thread) {
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofMillis(50));
    return !thread.isAlive();
  }

  private long connect() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      if (Api.failed(Api.CONNECT.call(database, out.address()))) {
        throw new IllegalStateException("DuckDB refuses a connection");
      }
      long connection = out.get(JAVA_LONG, 0);
      Query.run(
          connection,
          """
          SET enable_progress_bar_print = false;
          SET enable_progress_bar = true;
          SET max_expression_depth = 10000;
          SET streaming_buffer_size = '4MB';
          SET TimeZone = 'UTC';
          """,
          IllegalStateException::new);
      return connection;
    }
  }

  private static long openDatabase(Map<String, String> settings) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      MemorySegment error = arena.allocate(JAVA_LONG);
      Api.CREATE_CONFIG.call(out.address());
      long config = out.get(JAVA_LONG, 0);
      try {
        settings.forEach(
            (key, value) -> {
              if (Api.failed(
                  Api.SET_CONFIG.call(config, key, arena.allocateFrom(value).address()))) {
                throw new IllegalArgumentException("DuckDB refuses " + key + "=" + value);
              }
            });
        if (Api.failed(Api.OPEN_EXT.call(0, out.address(), config, error.address(), 0, 0))) {
          throw new IllegalStateException(Memory.getString(error.get(JAVA_LONG, 0)));
        }
        return out.get(JAVA_LONG, 0);
      } finally {
        Api.DESTROY_CONFIG.destroy(config);
      }
    }
  }
}
