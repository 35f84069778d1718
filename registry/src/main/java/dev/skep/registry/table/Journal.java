package dev.skep.registry.table;

import dev.skep.registry.Catalog;
import dev.skep.registry.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * What one server must remove if it stops now. A write enters its new files before it places them.
 * Its commit swaps that entry for the files that it replaces, so that clearing the journal undoes a
 * write that did not commit, and finishes one that did.
 */
public final class Journal {
  private final Catalog catalog;
  private final String server;

  public Journal(Catalog catalog, String server) {
    this.catalog = catalog;
    this.server = server;
  }

  /** Sets an entry in a transaction of its own; an empty one is removed. */
  public void put(String entry, List<Leftover> leftovers) {
    catalog.update(handle -> put(handle, entry, leftovers));
  }

  public void put(Handle transaction, String entry, List<Leftover> leftovers) {
    transaction.execute(
        "DELETE FROM table_journal WHERE server_id = ? AND entry_id = ?", server, entry);
    if (!leftovers.isEmpty()) {
      transaction.execute(
          "INSERT INTO table_journal VALUES (?, ?, ?)", server, entry, Json.write(leftovers));
    }
  }

  public Map<String, List<Leftover>> entries() {
    return catalog.read(
        handle ->
            handle
                .select("SELECT entry_id, leftovers FROM table_journal WHERE server_id = ?", server)
                .map(
                    (row, _) ->
                        Map.entry(
                            row.getString(1), Json.readList(row.getString(2), Leftover[].class)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  public List<Leftover> get(String entry) {
    return catalog.read(
        handle ->
            handle
                .select(
                    "SELECT leftovers FROM table_journal WHERE server_id = ? AND entry_id = ?",
                    server,
                    entry)
                .map((row, _) -> Json.readList(row.getString(1), Leftover[].class))
                .findOne()
                .orElse(List.of()));
  }
}
