package dev.skep.registry.table;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.skep.model.PartitionNames;
import dev.skep.model.QualifiedName;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.registry.Catalog;
import dev.skep.registry.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Tables with their partitions and files. While nothing is written, one costs one tiny query. */
public final class Snapshots {
  /** Counted in tables, partitions and files. */
  private static final int CACHE_WEIGHT = 1_000_000;

  /** A table as of one moment. Its partitions are sorted by name. */
  public record Snapshot(StoredTable stored, List<Partition> partitions) {
    public TableSnapshot forWorker() {
      return new TableSnapshot(stored.table(), stored.revision(), partitions);
    }
  }

  private record Key(QualifiedName name, String session) {}

  private record Cached(Snapshot snapshot, long trueAtRevision, int weight) {}

  private final Catalog catalog;
  private final Path warehouse;
  private final Cache<Key, Cached> cache =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(CACHE_WEIGHT)
          .weigher((Key _, Cached cached) -> cached.weight())
          .build();

  public Snapshots(Catalog catalog, Path warehouse) {
    this.catalog = catalog;
    this.warehouse = warehouse;
  }

  /** The table as it is now, on any server; {@code session} is as for {@link Tables}. */
  public Optional<Snapshot> find(QualifiedName name, String session) {
    Key key = new Key(name, session);
    Cached cached = cache.getIfPresent(key);
    long revision = catalog.revision();
    if (cached != null && cached.trueAtRevision() == revision) {
      return Optional.of(cached.snapshot());
    }
    Optional<Cached> found =
        catalog.read(
            handle ->
                Tables.find(handle, name, session)
                    .map(stored -> refresh(handle, stored, cached, revision)));
    found.ifPresentOrElse(fresh -> cache.put(key, fresh), () -> cache.invalidate(key));
    return found.map(Cached::snapshot);
  }

  private Cached refresh(Handle handle, StoredTable stored, @Nullable Cached old, long revision) {
    if (old != null && old.snapshot().stored().equals(stored)) {
      return new Cached(old.snapshot(), revision, old.weight());
    }
    List<Partition> partitions = partitions(handle, stored);
    int weight =
        stored.table().columns().size()
            + 10
            + partitions.stream().mapToInt(partition -> 1 + partition.files().size()).sum();
    return new Cached(new Snapshot(stored, partitions), revision, weight);
  }

  private List<Partition> partitions(Handle handle, StoredTable stored) {
    Map<String, List<DataFile>> files = files(handle, stored);
    Map<String, Partition> byName = new TreeMap<>();
    handle
        .select(
            "SELECT partition_values, location FROM table_partitions WHERE table_id = ?",
            stored.id())
        .map(
            (row, _) ->
                new Partition(
                    Json.readList(row.getString(1), String[].class),
                    row.getString(2),
                    List.copyOf(files.getOrDefault(row.getString(1), List.of()))))
        .forEach(
            partition ->
                byName.put(
                    PartitionNames.name(stored.table().partitionColumns(), partition.values()),
                    partition));
    return List.copyOf(byName.values());
  }

  private Map<String, List<DataFile>> files(Handle handle, StoredTable stored) {
    Map<String, List<DataFile>> byPartition = new HashMap<>();
    Map<String, List<TableColumn>> layouts = new HashMap<>();
    handle
        .select(
            "SELECT partition_values, path, size, written_columns FROM table_files WHERE table_id = ? ORDER BY added_revision, ordinal",
            stored.id())
        .map(
            (row, _) ->
                Map.entry(
                    row.getString(1),
                    new DataFile(
                        locate(row.getString(2)),
                        row.getLong(3),
                        layouts.computeIfAbsent(
                            row.getString(4), json -> Json.readList(json, TableColumn[].class)))))
        .forEach(
            file ->
                byPartition
                    .computeIfAbsent(file.getKey(), _ -> new ArrayList<>())
                    .add(file.getValue()));
    return byPartition;
  }

  /** A file in a remote warehouse is listed by its URI, and any other by its relative path. */
  private String locate(String name) {
    return name.contains("://") ? name : warehouse.resolve(name).toString();
  }
}
