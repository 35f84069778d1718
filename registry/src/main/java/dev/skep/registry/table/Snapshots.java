package dev.skep.registry.table;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.skep.model.PartitionNames;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.registry.Catalog;
import dev.skep.registry.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Tables with their partitions and files. While nothing is written, one costs one tiny query. */
public final class Snapshots {
  /** Counted in tables, partitions and files. */
  private static final int CACHE_WEIGHT = 1_000_000;

  /** A table as of one moment. */
  public record Snapshot(StoredTable stored, PartitionIndex partitions) {
    /** A table that the catalog does not hold yet. */
    public static Snapshot uncommitted(Table table) {
      var stored = new StoredTable("", table, "", Instant.EPOCH, Instant.EPOCH, 0, 0);
      return new Snapshot(stored, new PartitionIndex(table, List.of()));
    }

    public Shape shape(List<String> partition) {
      return partitions.find(partition).map(PartitionIndex.Entry::shape).orElse(Shape.NONE);
    }

    public TableSnapshot forWorker() {
      return new TableSnapshot(
          stored.id(), stored.table(), stored.revision(), partitions.all().size());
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
    boolean describedAlike =
        old != null
            && old.snapshot().stored().revision() == stored.revision()
            && old.snapshot().stored().id().equals(stored.id());
    PartitionIndex partitions =
        partitions(handle, stored, old != null && describedAlike ? old.snapshot() : null);
    int weight =
        stored.table().columns().size() + 10 + partitions.all().size() + partitions.fileCount();
    return new Cached(new Snapshot(stored, partitions), revision, weight);
  }

  /** Reads the files of only those partitions that have changed since the older snapshot. */
  private PartitionIndex partitions(Handle handle, StoredTable stored, @Nullable Snapshot old) {
    long known = old == null ? -1 : old.stored().contentRevision();
    Map<String, List<DataFile>> files = files(handle, stored, known);
    Map<@Nullable String, Shape> shapes = new HashMap<>();
    return new PartitionIndex(
        stored.table(),
        handle
            .select(
                "SELECT partition_values, location, content_revision, shape FROM table_partitions WHERE table_id = ?",
                stored.id())
            .map(
                (row, _) -> {
                  List<String> values = Json.readList(row.getString(1), String[].class);
                  return old != null && row.getLong(3) <= known
                      ? old.partitions().find(values).orElseThrow()
                      : new PartitionIndex.Entry(
                          PartitionNames.name(stored.table().partitionColumns(), values),
                          new Partition(values, row.getString(2)),
                          row.getLong(3),
                          List.copyOf(files.getOrDefault(row.getString(1), List.of())),
                          shapes.computeIfAbsent(row.getString(4), PartitionRows::shape));
                })
            .list());
  }

  private Map<String, List<DataFile>> files(Handle handle, StoredTable stored, long after) {
    Map<String, List<DataFile>> byPartition = new HashMap<>();
    Map<String, List<TableColumn>> layouts = new HashMap<>();
    handle
        .select(
            """
            SELECT partition_values, path, size, written_columns
            FROM table_partitions JOIN table_files USING (table_id, partition_values)
            WHERE table_id = ? AND content_revision > ? ORDER BY added_revision, ordinal
            """,
            stored.id(),
            after)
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
