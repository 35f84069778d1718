package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import org.jspecify.annotations.Nullable;

/**
 * Serves the Iceberg tables of any catalog, whose entries only point to their real descriptions.
 */
public interface Overlay {
  Overlay NONE =
      (entry, _, _) -> {
        throw new SkepException(
            ErrorCode.UNSUPPORTED, entry.stored().table().name() + ", an Iceberg table");
      };

  /**
   * @param entry the catalog's own connector
   * @param declared null unless the statement creates the table
   */
  Connector over(Connector entry, @Nullable Table declared, Listings listings);
}
