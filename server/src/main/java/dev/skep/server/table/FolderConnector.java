package dev.skep.server.table;

import com.google.common.base.Throwables;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.registry.table.Snapshots.Snapshot;
import dev.skep.storage.FolderStore;
import dev.skep.storage.Stores;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A table of Skep's catalog whose rows are whatever its partitions' folders hold. */
final class FolderConnector implements Connector {
  private final Snapshot snapshot;
  private final Stores stores;
  private final Runnable checkCancelled;

  /** By folder, so that a statement which reads one twice reads the same files. */
  private final Map<String, List<FolderStore.Entry>> listings = new HashMap<>();

  FolderConnector(Snapshot snapshot, Stores stores, Runnable checkCancelled) {
    this.snapshot = snapshot;
    this.stores = stores;
    this.checkCancelled = checkCancelled;
  }

  @Override
  public TableSnapshot describe() {
    return snapshot.forWorker();
  }

  @Override
  public List<Partition> partitions(Domain domain) {
    return snapshot.partitions().select(domain);
  }

  @Override
  public Stream<Split> splits(List<List<String>> partitions, Domain domain) {
    return partitions.stream()
        .flatMap(values -> snapshot.partitions().find(values).stream())
        .flatMap(entry -> splits(entry.partition()));
  }

  Stream<Split> splits(Partition partition) {
    return partition.location() == null
        ? Stream.empty()
        : listings.computeIfAbsent(partition.location(), this::list).stream()
            .map(
                file ->
                    new Split(
                        file.location(), file.size(), partition.values(), Split.Layout.FOUND));
  }

  private List<FolderStore.Entry> list(String folder) {
    try {
      return stores.dataFiles(folder, checkCancelled);
    } catch (NoSuchFileException e) {
      throw new SkepException(
          ErrorCode.CONFLICT, "A file under " + folder + " is gone: " + e.getMessage(), e);
    } catch (IOException e) {
      String reason =
          e instanceof AccessDeniedException
              ? "permission denied"
              : Throwables.getRootCause(e).getMessage();
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot list " + folder + ": " + reason, e);
    }
  }
}
