package dev.skep.server.table;

import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.StoredTable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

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

  /** An Iceberg table's entry as it is by now. */
  default Optional<Table> current(StoredTable seen) {
    throw new UnsupportedOperationException("entries of Iceberg tables");
  }

  /**
   * Edits such an entry, as one step, if it still names this metadata file; and tells whether it
   * did.
   */
  default boolean swap(StoredTable seen, String expected, UnaryOperator<Table> edit) {
    throw new UnsupportedOperationException("entries of Iceberg tables");
  }
}
