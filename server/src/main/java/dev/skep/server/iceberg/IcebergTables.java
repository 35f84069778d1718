package dev.skep.server.iceberg;

import com.google.common.util.concurrent.Striped;
import dev.skep.model.Table;
import dev.skep.server.table.Connector;
import dev.skep.server.table.Listings;
import dev.skep.server.table.Overlay;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Opens Iceberg tables. Iceberg's library is not loaded before a statement names one. */
public final class IcebergTables implements Overlay {
  private static final int LOCKS = 64;

  /** This server's commits to a table queue, and so do not use up each other's attempts. */
  private final Striped<Lock> commits = Striped.lock(LOCKS);

  @Override
  public Connector over(Connector entry, @Nullable Table declared, Listings listings) {
    return entry instanceof IcebergConnector
        ? entry
        : connect(new EntryKeeper(entry, new StoreIo(listings.stores())), declared, listings);
  }

  Connector connect(Keeper keeper, @Nullable Table declared, Listings listings) {
    return new IcebergConnector(
        keeper, declared, listings, commits.get(keeper.entry().table().name()));
  }
}
