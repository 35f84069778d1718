package dev.skep.server.table;

import dev.skep.registry.table.Author;
import dev.skep.registry.table.TableCommit;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Session;
import java.util.Map;

/** Whether a session has made temporary tables. Most have not, and share what is cached. */
final class TemporaryTables {
  private volatile boolean any;

  private TemporaryTables() {}

  /** The session as look-ups in the catalog want it named. */
  static String scope(Session session) {
    return of(session).any ? session.id() : Tables.NO_SESSION;
  }

  /** Called once a temporary table has been committed, which may be after the session closed. */
  static void dropAtClose(Session session, TableStorage storage) {
    TemporaryTables state = of(session);
    if (!state.any && !session.isClosed()) {
      state.any = true;
      session.onClose(() -> drop(session.id(), storage));
    }
    if (session.isClosed()) {
      drop(session.id(), storage);
    }
  }

  /** Drops those of one session, or with {@link Tables#NO_SESSION} all of this server's. */
  static void drop(String session, TableStorage storage) {
    Author author =
        new Author(storage.server(), session, "", false, storage.clock().instant(), Map.of(), 0);
    storage.catalog().update(handle -> new TableCommit(handle, author).dropTemporaryTables());
  }

  private static TemporaryTables of(Session session) {
    return session.state(TemporaryTables.class, TemporaryTables::new);
  }
}
