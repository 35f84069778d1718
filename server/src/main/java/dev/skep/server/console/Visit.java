package dev.skep.server.console;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Session;
import dev.skep.server.syntax.Parameter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A browser tab that has signed in: its session, and the statements that it has open. */
final class Visit {
  private static final int MOST_CURSORS = 32;
  private static final int MOST_ROWS = 100_000;

  private final Session session;
  private final Map<String, Cursor> cursors = new ConcurrentHashMap<>();

  Visit(Session session) {
    this.session = session;
  }

  Session session() {
    return session;
  }

  Cursor start(String sql, List<Parameter> parameters, int rows) {
    if (cursors.size() >= MOST_CURSORS) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "This page has " + MOST_CURSORS + " statements open. Reload it to close them.");
    }
    Cursor cursor =
        new Cursor(session.execute(sql, parameters, Duration.ZERO), Math.clamp(rows, 1, MOST_ROWS));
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
