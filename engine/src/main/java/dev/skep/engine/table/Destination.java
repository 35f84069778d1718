package dev.skep.engine.table;

import dev.skep.model.Storage;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.TableSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where a statement writes rows. */
public sealed interface Destination {
  /**
   * @param staticValues of the leading partition columns, as {@link PartitionValues} formats them
   * @param folders of the partitions with those values that have one
   */
  record IntoTable(
      TableSnapshot table,
      List<String> staticValues,
      boolean overwrite,
      Map<List<String>, String> folders)
      implements Destination {
    public static IntoTable of(TableParts table, List<String> staticValues, boolean overwrite) {
      Map<List<String>, String> folders = new HashMap<>();
      for (Partition partition : table.partitions(staticValues)) {
        if (partition.location() != null) {
          folders.put(partition.values(), partition.location());
        }
      }
      return new IntoTable(table.snapshot(), staticValues, overwrite, folders);
    }
  }

  /** Replaces the files of a folder, whose URI the daemon has checked. */
  record IntoDirectory(String uri, Storage storage) implements Destination {}
}
