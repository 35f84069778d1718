package dev.skep.server.avatica;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A session's statements, as a plain Avatica client creates and closes them. */
final class AvaticaStatements {
  private static final int MAX_OPEN = 10_000;

  /** The text is set if it was prepared, and the frames while it has a result. */
  record Entry(@Nullable String prepared, long maxRows, @Nullable Frames frames) {}

  private final Map<Integer, Entry> open = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();

  static AvaticaStatements of(Client client) {
    return client.session().state(AvaticaStatements.class, AvaticaStatements::new);
  }

  int create(@Nullable String prepared, long maxRows) {
    if (open.size() >= MAX_OPEN) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED, "This connection has " + MAX_OPEN + " open statements");
    }
    int id = lastId.incrementAndGet();
    open.put(id, new Entry(prepared, maxRows, null));
    return id;
  }

  /** An error rather than Avatica's "missing statement", on which clients run the SQL again. */
  Entry get(int id) {
    Entry entry = open.get(id);
    if (entry == null) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Statement " + id + " is not open");
    }
    return entry;
  }

  String prepared(int id) {
    String sql = get(id).prepared();
    if (sql == null) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Statement " + id + " is not prepared");
    }
    return sql;
  }

  Frames frames(int id) {
    Frames frames = get(id).frames();
    if (frames == null) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Statement " + id + " has no rows left");
    }
    return frames;
  }

  void setFrames(int id, @Nullable Frames frames) {
    open.computeIfPresent(id, (_, entry) -> new Entry(entry.prepared(), entry.maxRows(), frames));
  }

  void close(int id) {
    open.remove(id);
  }
}
