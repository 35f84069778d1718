package dev.skep.server.avatica;

import dev.skep.jdbc.wire.DriverRequest;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.auth.Audit;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.session.User;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The open JDBC connections. An id is known only to the user who opened it. */
final class Clients {
  private static final int MAX_ID_LENGTH = 200;

  private record Key(String user, String connectionId) {}

  private final Sessions sessions;
  private final Audit audit;
  private final Map<Key, Client> open = new ConcurrentHashMap<>();

  Clients(Sessions sessions, Audit audit) {
    this.audit = audit;
    this.sessions = sessions;
  }

  /** Of the properties, those that name a setting or a variable go to the session. */
  Client open(
      User user,
      InetAddress peer,
      String connectionId,
      String database,
      Map<String, String> properties) {
    if (connectionId == null || connectionId.length() > MAX_ID_LENGTH) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "A connection needs an id of at most " + MAX_ID_LENGTH + " characters");
    }
    Session session =
        sessions.open(
            user,
            database,
            under(DriverRequest.SETTING_PREFIX, properties),
            under(DriverRequest.VARIABLE_PREFIX, properties));
    Key key = new Key(user.name(), connectionId);
    Client client = new Client(session);
    session.onClose(() -> open.remove(key, client));
    if (open.putIfAbsent(key, client) != null) {
      session.close();
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Connection " + connectionId + " is already open");
    }
    audit.login(session, peer, "avatica");
    return client;
  }

  Optional<Client> find(User user, String connectionId) {
    return Optional.ofNullable(open.get(new Key(user.name(), connectionId)))
        .filter(client -> user.mayUseSessionOf(client.session().owner()));
  }

  void use(Session session, String database) {
    sessions.use(session, database);
  }

  private static Map<String, String> under(String prefix, Map<String, String> properties) {
    Map<String, String> found = new HashMap<>();
    properties.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
