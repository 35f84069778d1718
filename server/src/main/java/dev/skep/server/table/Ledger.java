package dev.skep.server.table;

import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import java.io.IOException;
import java.util.List;

/**
 * The write side of a catalog: where the changes to its databases and tables are decided. A commit
 * goes to one ledger. An instance serves one statement.
 */
public interface Ledger {
  /** The connector of a table that the statement is about to create here. */
  Connector creating(Table table);

  /** As {@link Connector#prepare}, for a change to a database. */
  List<Change> prepare(Change change, Commit commit) throws IOException;

  /**
   * Records the changes, all or none. The new files are in place by now, and stay only if this ends
   * by calling {@link Commit#settle}.
   */
  void record(List<Change> changes, Commit commit);
}
