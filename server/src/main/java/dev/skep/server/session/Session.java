package dev.skep.server.session;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import dev.skep.server.syntax.Parameter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's state. Safe on any thread; its statements may run side by side. */
public final class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private record Code(List<Resource> resources, Map<String, FunctionDefinition> functions) {}

  private final String id = UUID.randomUUID().toString();
  private final User owner;
  private final SessionSettings settings;
  private final Operations runner;
  private final InstantSource clock;
  private final Instant openedAt;
  private final Map<String, String> macros = new ConcurrentHashMap<>();
  private final Map<String, Operation> operations = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object> states = new HashMap<>();
  private final Resources owned = new Resources();
  private volatile User user;
  private volatile String database = "default";
  private volatile Code code = new Code(List.of(), Map.of());
  private volatile Code prepared = code;
  private volatile Instant lastUsed;
  private volatile boolean closed;

  Session(User user, SessionSettings settings, Operations runner, InstantSource clock) {
    this.owner = user;
    this.user = user;
    this.settings = settings;
    this.runner = runner;
    this.clock = clock;
    this.openedAt = clock.instant();
    this.lastUsed = openedAt;
  }

  /** A random UUID. */
  public String id() {
    return id;
  }

  /** The user, in the role that the session has now. */
  public User user() {
    return user;
  }

  /** The user, in the role that they logged in with. */
  public User owner() {
    return owner;
  }

  /** Acts in that role from now on, if the owner has it. */
  public void assume(Role role) {
    owner.require(role, "SET ROLE");
    user = owner.withRole(role);
  }

  /** Runs the operator's own statements as an admin. No client may know the session yet. */
  void prepare(Consumer<Session> preparation) {
    user = owner.withRole(Role.ADMIN);
    try {
      preparation.accept(this);
      prepared = code;
    } finally {
      user = owner;
    }
  }

  public SessionSettings settings() {
    return settings;
  }

  public String database() {
    return database;
  }

  /** The caller has checked that it exists. */
  public void setDatabase(String database) {
    this.database = database;
  }

  /** The CREATE statement of each macro, by its name in lower case. Changes write through. */
  public Map<String, String> macros() {
    return macros;
  }

  /** Sets the resources and temporary functions that the next statements see. */
  public void publishCode(List<Resource> resources, Map<String, FunctionDefinition> functions) {
    code = new Code(List.copyOf(resources), Map.copyOf(functions));
  }

  /** Whether it holds files or functions besides the operator's. A function in SQL is no code. */
  public boolean holdsOwnCode() {
    Code current = code;
    return !prepared.resources().containsAll(current.resources())
        || current.functions().entrySet().stream()
            .anyMatch(
                entry ->
                    !entry.getValue().inSql()
                        && !entry.getValue().equals(prepared.functions().get(entry.getKey())));
  }

  /** The session as a statement with these settings of its own sees it. */
  public SessionView view(Map<String, String> overlay) {
    Map<String, String> merged = new HashMap<>(settings.changed());
    merged.putAll(overlay);
    Code current = code;
    return new SessionView(
        id,
        user.name(),
        user.has(Role.DEVELOPER),
        database,
        merged,
        current.resources(),
        current.functions(),
        Map.copyOf(macros));
  }

  /** An area's own state, made on first use. If it is closeable, it is closed with the session. */
  public synchronized <T> T state(Class<T> type, Supplier<T> initial) {
    T state = type.cast(states.get(type));
    if (state == null) {
      checkOpen();
      state = initial.get();
      states.put(type, state);
      if (state instanceof AutoCloseable closeable) {
        owned.own(closeable);
      }
    }
    return state;
  }

  /** Runs the hook when the session has closed and its statements have ended, newest first. */
  public synchronized void onClose(AutoCloseable hook) {
    checkOpen();
    owned.own(hook);
  }

  /**
   * Starts a statement. Its failure, even to parse, is reported by the operation.
   *
   * @param timeout zero for none but the session's own
   */
  public Operation execute(String sql, List<Parameter> parameters, Duration timeout) {
    return execute(sql, parameters, timeout, Map.of());
  }

  /** Starts a statement with settings that hold for it alone, or throws why one cannot be set. */
  public Operation execute(
      String sql, List<Parameter> parameters, Duration timeout, Map<String, String> overlay) {
    overlay.forEach((key, value) -> HiveKeys.check(user, key, value));
    return runner.execute(this, sql, parameters, timeout, overlay);
  }

  /** Runs a command as an operation; the title stands for its text in listings and logs. */
  public Operation execute(String title, Command command) {
    return runner.execute(this, title, command);
  }

  /** Finds a statement's columns without running it. Each {@code ?} is taken for NULL. */
  public Operation describe(String sql) {
    return runner.describe(this, sql);
  }

  /** The operations that have not been closed. */
  public Collection<Operation> operations() {
    return operations.values();
  }

  /** Holds an operation until it has been closed and has stopped. */
  public synchronized void adopt(Operation operation) {
    checkOpen();
    touch();
    operations.put(operation.id(), operation);
  }

  public void disown(Operation operation) {
    operations.remove(operation.id());
  }

  /** Notes that the client is still there. Starting, awaiting and fetching do so themselves. */
  public void touch() {
    lastUsed = clock.instant();
  }

  public Instant openedAt() {
    return openedAt;
  }

  public Instant lastUsed() {
    return lastUsed;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Cancels its statements and frees all that it holds. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    List<Operation> open = List.copyOf(operations.values());
    open.forEach(Operation::close);
    open.forEach(operation -> operation.awaitStopped(Duration.ofSeconds(10)));
    owned.close(failure -> LOG.warn("Could not clean up after session {}", id, failure));
  }

  /** For a client that names its session by something other than a handle. */
  public static SkepException lost() {
    return new SkepException(
        ErrorCode.SESSION_LOST,
        "The session was closed, was idle for too long, or the server restarted; connect again");
  }

  private void checkOpen() {
    if (closed) {
      throw Sessions.lost(id);
    }
  }
}
