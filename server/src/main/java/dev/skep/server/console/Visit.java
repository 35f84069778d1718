package dev.skep.server.console;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Session;
import dev.skep.server.syntax.Parameter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A browser tab that has signed in: its session, and the statements that it has open. */
final class Visit {
  private static final int MOST_CURSORS = 32;
  private static final int MOST_ROWS = 100_000;

  /** These pages try functions in sessions of their own, where no other jar lends them a class. */
  private static final Set<String> SIDES = Set.of("upload", "inline");

  private final Session session;
  private final Supplier<Session> opener;
  private final Map<String, Session> sides = new ConcurrentHashMap<>();
  private final Map<String, Cursor> cursors = new ConcurrentHashMap<>();

  Visit(Session session, Supplier<Session> opener) {
    this.session = session;
    this.opener = opener;
    session.onClose(() -> sides.values().forEach(Session::close));
  }

  Session session() {
    return session;
  }

  /** The session of such a page, or else the tab's. */
  Session session(String side) {
    return SIDES.contains(side)
        ? sides.compute(side, (_, open) -> open == null || open.isClosed() ? opener.get() : open)
        : session;
  }

  /** A page that got no answer asks again with the same ticket, which starts nothing twice. */
  synchronized Cursor start(
      String ticket, String side, String sql, List<Parameter> parameters, int rows) {
    for (Cursor open : cursors.values()) {
      if (!ticket.isEmpty() && open.ticket().equals(ticket)) {
        return open;
      }
    }
    if (cursors.size() >= MOST_CURSORS) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "This page has " + MOST_CURSORS + " statements open. Reload it to close them.");
    }
    Cursor cursor =
        new Cursor(
            ticket,
            session(side).execute(sql, parameters, Duration.ZERO),
            Math.clamp(rows, 1, MOST_ROWS));
    cursors.put(cursor.id(), cursor);
    return cursor;
  }

  Cursor cursor(String id) {
    Cursor cursor = cursors.get(id);
    if (cursor == null) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "The statement has been closed. Run it again.");
    }
    return cursor;
  }

  void close(String id) {
    Cursor cursor = cursors.remove(id);
    if (cursor != null) {
      cursor.close();
    }
  }

  void closeAbandoned() {
    cursors.values().stream().filter(Cursor::checkAbandoned).forEach(cursor -> close(cursor.id()));
  }

  void closeStatements() {
    cursors.keySet().forEach(this::close);
  }
}
