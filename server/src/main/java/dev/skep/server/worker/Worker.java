package dev.skep.server.worker;

import dev.skep.protocol.SessionView;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Wire;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker: its process, its socket and its folder. */
final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  static final SessionView NO_SESSION =
      new SessionView("", "", false, "default", Map.of(), List.of(), Map.of(), Map.of());
  private static final String EXERCISE =
      "SELECT initcap(s), sum(n), collect_list(n) FROM (SELECT 'a' s, 1 n) t WHERE n > 0 GROUP BY s ORDER BY 1";

  private final WorkerProcess process;
  private final Path folder;
  private final Reach reach;
  private final Set<String> sessions = new HashSet<>();
  private final Queue<String> closedSessions = new ArrayDeque<>();
  private volatile @Nullable Wire wire;
  private volatile @Nullable Map<String, String> application;
  private final AtomicLong tasks = new AtomicLong();
  private boolean listening;

  Worker(WorkerProcess process, Path folder, Reach reach) {
    this.process = process;
    this.folder = folder;
    this.reach = reach;
  }

  /**
   * Waits until the process has connected and warmed up.
   *
   * @param rendezvous a folder to use up, outside the home, whose path may be too long for a
   *     socket's
   */
  void awaitReady(Path rendezvous) throws IOException {
    Path socket = rendezvous.resolve("s");
    String token = UUID.randomUUID().toString();
    try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      listener.bind(UnixDomainSocketAddress.of(socket));
      process.onExit(() -> closeQuietly(listener));
      process.tell(String.join("\n", socket.toString(), token, process.marksFile().toString()));
      SocketChannel channel = listener.accept();
      process.onExit(() -> closeQuietly(channel::shutdownInput));
      wire = new Wire(channel);
    } finally {
      Folders.delete(rendezvous);
    }
    if (!wire().receive().equals(new Message.Hello(token))
        || !(wire().receive() instanceof Message.Ready)) {
      throw new IOException("Something other than the worker answered");
    }
  }

  /** Runs a query of no use, so that the first real one does not pay for loading the engine. */
  void exercise() throws IOException {
    wire()
        .send(
            new Message.Task(
                beginTask(NO_SESSION.id()), NO_SESSION, new Message.Work.Execute(EXERCISE)));
    while (!(wire().receive() instanceof Message.Done)) {
      // It names nothing to ask the daemon about, and its rows go unread.
    }
    endTask();
  }

  WorkerProcess process() {
    return process;
  }

  Wire wire() {
    return Objects.requireNonNull(wire);
  }

  Path folder() {
    return folder;
  }

  Reach reach() {
    return reach;
  }

  /** The session's keys of the Spark application that it drives, or null if it drives none. */
  @Nullable Map<String, String> application() {
    return application;
  }

  void drive(Map<String, String> settings) {
    application = settings;
  }

  long tasks() {
    return tasks.get();
  }

  /** Counts a task for that session, and returns the task's number. */
  synchronized long beginTask(String sessionId) {
    sessions.add(sessionId);
    listening = false;
    return tasks.incrementAndGet();
  }

  /** The worker has finished its task and reads its socket again. */
  synchronized void endTask() {
    listening = true;
    sendReleases();
  }

  /** Lets the worker free what it keeps for a session that has closed. */
  synchronized void release(String sessionId) {
    if (sessions.remove(sessionId)) {
      closedSessions.add(sessionId);
      sendReleases();
    }
  }

  /** Not to a busy worker, whose socket could fill up and block the caller. */
  private void sendReleases() {
    try {
      while (listening && !closedSessions.isEmpty()) {
        wire().send(new Message.Release(closedSessions.remove()));
      }
    } catch (IOException e) {
      LOG.debug("Worker {} has gone", process.pid(), e);
    }
  }

  void close() {
    closeQuietly(process::close);
    if (wire != null) {
      closeQuietly(wire);
    }
    closeQuietly(() -> Folders.delete(folder));
  }

  private void closeQuietly(AutoCloseable part) {
    try {
      part.close();
    } catch (Exception e) {
      LOG.debug("While closing worker {}", process.pid(), e);
    }
  }
}
