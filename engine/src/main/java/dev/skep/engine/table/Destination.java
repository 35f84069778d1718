package dev.skep.engine.table;

import dev.skep.model.Storage;
import dev.skep.protocol.table.TableSnapshot;
import java.util.List;

/** Where a statement writes rows. */
public sealed interface Destination {
  /**
   * @param staticValues of the leading partition columns, as {@link PartitionValues} formats them
   */
  record IntoTable(TableSnapshot table, List<String> staticValues, boolean overwrite)
      implements Destination {}

  /** Replaces the files of a folder, whose URI the daemon has checked. */
  record IntoDirectory(String uri, Storage storage) implements Destination {}
}
