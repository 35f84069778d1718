package dev.skep.server.session;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.SessionView;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open sessions of every protocol. */
public final class Sessions implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);

  private final Map<String, Session> open = new ConcurrentHashMap<>();

  private final Operations operations;
  private final Predicate<String> databaseExists;
  private final Consumer<User> admission;
  private final Consumer<Session> preparation;
  private final Map<String, String> defaults;
  private final InstantSource clock;
  private final Duration idleTimeout;
  private final int maxPerUser;

  /**
   * @param admission throws if the user may have no session
   * @param preparation runs in each new session, as an admin, before the client has any say
   */
  public Sessions(
      Settings settings,
      Operations operations,
      Predicate<String> databaseExists,
      Consumer<User> admission,
      Consumer<Session> preparation,
      InstantSource clock) {
    this.admission = admission;
    this.preparation = preparation;
    this.defaults = defaults(settings);
    this.operations = operations;
    this.databaseExists = databaseExists;
    this.clock = clock;
    this.idleTimeout = settings.get(ServerSettings.IDLE_TIMEOUT);
    this.maxPerUser = settings.get(ServerSettings.SESSIONS_PER_USER);
  }

  /**
   * Opens a session, or throws why not.
   *
   * @param database empty for the default one
   * @param settings as if given to SET
   */
  public Session open(
      User user, String database, Map<String, String> settings, Map<String, String> hivevars) {
    admission.accept(user);
    Session session = new Session(user, new SessionSettings(user, defaults), operations, clock);
    try {
      session.prepare(preparation);
      settings.forEach(session.settings()::set);
      hivevars.forEach(session.settings()::setVariable);
      if (!database.isEmpty()) {
        use(session, database);
      }
      register(session);
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** A session for the server's own work, which no client can see. */
  public Session openForServer() {
    User server = new User("(server)", Role.ADMIN);
    return new Session(server, new SessionSettings(server, defaults), operations, clock);
  }

  /** An open session of that user's. Another user's is as unknown as a closed one. */
  public Session find(String id, User user) {
    Session session = open.get(id);
    if (session == null || !user.mayUseSessionOf(session.owner())) {
      throw lost(id);
    }
    session.touch();
    return session;
  }

  /** Whether it is a client's: not the server's own, and not still being prepared. */
  public boolean isListed(Session session) {
    return open.containsKey(session.id());
  }

  public Collection<Session> all() {
    return List.copyOf(open.values());
  }

  /** Changes the session's current database, if that exists. */
  public void use(Session session, String database) {
    String name = database.toLowerCase(Locale.ROOT);
    Database.refuseBuiltins(name);
    if (!name.equals("default") && !databaseExists.test(name)) {
      throw new SkepException(ErrorCode.DATABASE_NOT_FOUND, "Database does not exist: " + database);
    }
    session.setDatabase(name);
  }

  /** Closes the sessions whose clients have been silent for too long. */
  public void closeIdle() {
    Instant cutoff = clock.instant().minus(idleTimeout);
    for (Session session : open.values()) {
      if (idleTimeout.isPositive() && session.lastUsed().isBefore(cutoff)) {
        LOG.info("Closing idle session {}", session.id());
        session.close();
      }
    }
  }

  @Override
  public void close() {
    all().forEach(Session::close);
  }

  static SkepException lost(String id) {
    return new SkepException(
        ErrorCode.SESSION_LOST,
        "Invalid SessionHandle: "
            + id
            + ". The session was closed, was idle for too long, or the server restarted; connect again");
  }

  private static Map<String, String> defaults(Settings settings) {
    Map<String, String> defaults = settings.family(ServerSettings.SESSION_DEFAULTS);
    if (settings.get(SparkSettings.ENGINE).equals("spark")) {
      defaults.put(SessionView.ENGINE, "spark");
    }
    try {
      defaults.forEach((key, value) -> HiveKeys.check(new User("", Role.ADMIN), key, value));
    } catch (SkepException e) {
      throw new StartupException(
          "Malformed setting under " + ServerSettings.SESSION_DEFAULTS + "*: " + e.detail(), e);
    }
    return Map.copyOf(defaults);
  }

  private synchronized void register(Session session) {
    String user = session.user().name();
    if (open.values().stream().filter(other -> other.user().name().equals(user)).count()
        >= maxPerUser) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "User "
              + user
              + " already has "
              + maxPerUser
              + " sessions ("
              + ServerSettings.SESSIONS_PER_USER.name()
              + ")");
    }
    session.onClose(() -> open.remove(session.id()));
    open.put(session.id(), session);
  }
}
