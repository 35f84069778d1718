package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.registry.Catalog;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.Journal;
import dev.skep.registry.table.Snapshots;
import dev.skep.registry.table.Tables;
import dev.skep.storage.Stores;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;

/**
 * The parts that all statements on tables share.
 *
 * @param server tells this server from others on the same catalog, also after a restart
 * @param temporary a folder of the home that no worker can reach
 */
record TableStorage(
    String server,
    Catalog catalog,
    Catalogs catalogs,
    Databases databases,
    Tables tables,
    Snapshots snapshots,
    Journal journal,
    Warehouse warehouse,
    Locations locations,
    Stores stores,
    Sweeper sweeper,
    FolderGate gate,
    Turns turns,
    Path temporary,
    InstantSource clock) {
  /** The database that a name means, in whichever catalog, with its location. */
  Optional<Database> database(String name) {
    return catalogs
        .attached(name)
        .map(Catalogs.Attached::database)
        .or(() -> databases.find(name).map(locations::located));
  }
}
