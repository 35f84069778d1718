package dev.skep.engine.table;

import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.table.WriteTarget.Place;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where a statement writes rows. */
public sealed interface Destination {
  /**
   * @param staticValues of the leading partition columns, as {@link PartitionValues} formats them
   * @param usual where the connector wants the files of all partitions but the exceptions
   */
  record IntoTable(
      TableSnapshot table,
      List<String> staticValues,
      boolean overwrite,
      Place usual,
      Map<List<String>, Place> exceptions)
      implements Destination {
    public static IntoTable of(TableParts table, List<String> staticValues, boolean overwrite) {
      WriteTarget target = table.beginWrite(staticValues);
      Map<List<String>, Place> exceptions = new HashMap<>();
      target.exceptions().forEach(each -> exceptions.put(each.partition(), each.place()));
      return new IntoTable(table.snapshot(), staticValues, overwrite, target.usual(), exceptions);
    }

    public Place place(List<String> partition) {
      return exceptions.getOrDefault(partition, usual);
    }

    /** The table with the format in which a partition takes new files. */
    public Table described(List<String> partition) {
      return !overwrite && place(partition).storage() instanceof Storage own
          ? table.table().edited(draft -> draft.storage = own)
          : table.table();
    }

    /** The change that commits a staged folder of files in the declared format. */
    public Change folder(List<String> partition, String staged) {
      return new Change.WriteFolder(
          table.table().name(), table.revision(), partition, staged, overwrite);
    }

    /** The change that commits files for the warehouse. */
    public Change files(List<String> partition, List<DataFile> files) {
      return new Change.WriteFiles(
          table.table().name(), table.revision(), partition, files, overwrite);
    }
  }

  /** Replaces the files of a folder, whose URI the daemon has checked. */
  record IntoDirectory(String uri, Storage storage) implements Destination {}
}
