package dev.skep.server.iceberg;

import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.table.Commit;
import dev.skep.server.table.Connector;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Transaction;

/** The catalog in which one Iceberg table is registered, as one statement uses it. */
interface Keeper {
  /** What the catalog says of the table, or is about to. */
  StoredTable entry();

  Optional<String> refusal(Connector.Action action);

  org.apache.iceberg.Table load();

  /** Begins a new table. It is empty where the statement only registers one that exists. */
  Optional<Transaction> create(Table declared);

  /** Commits what {@link #create} began. */
  void register(Optional<Transaction> created, Commit commit);

  /** As {@link Connector#prepare}, for a change to the entry alone. */
  List<Change> prepare(Change change, Commit commit) throws IOException;

  /** As {@link Ledger#record}. */
  void record(List<Change> changes, Commit commit);
}
