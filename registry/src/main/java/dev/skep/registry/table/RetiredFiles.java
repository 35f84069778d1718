package dev.skep.registry.table;

import dev.skep.registry.Catalog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Tells when no statement on any server can still be reading a file that left its table. */
public final class RetiredFiles {
  /** A server that has not answered for this long, although files were waiting, has died. */
  public static final Duration SILENCE = Duration.ofMinutes(10);

  private final Catalog catalog;
  private final String server;

  public RetiredFiles(Catalog catalog, String server) {
    this.catalog = catalog;
    this.server = server;
  }

  public boolean any() {
    return catalog.read(
        handle ->
            handle
                .select("SELECT 1 FROM retired_files LIMIT 1")
                .mapTo(int.class)
                .findOne()
                .isPresent());
  }

  /**
   * Promises that this server will never again read the tables as of a revision before this one.
   */
  public void report(long horizon, Instant now) {
    catalog.update(
        handle ->
            handle.execute(
                """
        INSERT INTO table_readers VALUES (?, ?, ?) ON CONFLICT (server_id)
        DO UPDATE SET horizon = excluded.horizon, reported_at = excluded.reported_at
        """,
                server,
                horizon,
                now.toEpochMilli()));
  }

  /** This server reads no more. */
  public void leave() {
    catalog.update(
        handle -> handle.execute("DELETE FROM table_readers WHERE server_id = ?", server));
  }

  /** The files that may go, relative to the warehouse. */
  public List<String> unread(Instant now) {
    long longAgo = now.minus(SILENCE).toEpochMilli();
    return catalog.read(
        handle ->
            handle
                .select(
                    """
        SELECT path FROM retired_files WHERE NOT EXISTS (
          SELECT 1 FROM table_readers
          WHERE horizon < retired_revision AND (reported_at > ? OR retired_at > ?))
        """,
                    longAgo,
                    longAgo)
                .mapTo(String.class)
                .list());
  }

  public void forget(List<String> paths) {
    catalog.update(
        handle -> {
          try (PreparedBatch batch =
              handle.prepareBatch("DELETE FROM retired_files WHERE path = ?")) {
            paths.forEach(batch::add);
            batch.execute();
          }
        });
  }
}
