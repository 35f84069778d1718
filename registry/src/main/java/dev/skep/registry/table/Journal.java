package dev.skep.registry.table;

import com.google.common.collect.Sets;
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
  /** The files that the unfinished writes of all servers have placed, or have yet to remove. */
  public record Pending(long revision, Map<String, Leftover> files) {
    /** Whether a file is not, or is no longer, part of its folder's rows. */
    public boolean hides(String uri, long modified) {
      return files.get(uri) instanceof Leftover leftover && leftover.isStill(modified);
    }

    /** The files of which the two say different things. */
    public List<String> differences(Pending other) {
      return Sets.symmetricDifference(files.entrySet(), other.files.entrySet()).stream()
          .map(Map.Entry::getKey)
          .toList();
    }
  }

  private final Catalog catalog;
  private final String server;
  private volatile Pending pending = new Pending(-1, Map.of());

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

  public Pending pending() {
    long revision = catalog.revision();
    Pending known = pending;
    if (known.revision() != revision) {
      known =
          new Pending(
              revision,
              catalog.read(handle -> new Holdings(handle).leftovers()).stream()
                  .filter(leftover -> leftover.kind() != Leftover.Kind.EMPTY_FOLDER)
                  .collect(
                      Collectors.toMap(Leftover::uri, leftover -> leftover, (first, _) -> first)));
      pending = known;
    }
    return known;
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
