package dev.skep.registry.table;

import com.google.common.collect.Maps;
import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import dev.skep.model.Point;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.model.Type;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.storage.Uris;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** One table's partitions as of one moment, found without a look at the others. Never changed. */
public final class PartitionIndex {
  /**
   * @param name as {@link PartitionNames} gives it
   * @param revision of the catalog when the partition last changed
   * @param files those that the catalog lists for it, oldest first
   */
  public record Entry(
      String name, Partition partition, long revision, List<DataFile> files, Shape shape) {}

  private final List<TableColumn> keys;
  private final Map<List<String>, Entry> byValues = new LinkedHashMap<>();
  private final Map<Integer, NavigableMap<Point, List<Entry>>> byKey = new ConcurrentHashMap<>();
  private final List<Partition> all;
  private final List<String> folders = new ArrayList<>();

  PartitionIndex(Table table, Collection<Entry> entries) {
    keys = table.partitionColumns();
    entries.stream()
        .sorted(Comparator.comparing(Entry::name))
        .forEachOrdered(entry -> byValues.put(entry.partition().values(), entry));
    all = byValues.values().stream().map(Entry::partition).toList();
    String root = table.location();
    if (root != null) {
      folders.add(root);
    }
    for (Partition partition : all) {
      if (partition.location() instanceof String own
          && (root == null || !Uris.isWithin(own, root))) {
        folders.add(own);
      }
    }
  }

  /** In the order of their names. */
  public List<Partition> all() {
    return all;
  }

  /** The table's folder, and those of its partitions that lie elsewhere. */
  public List<String> folders() {
    return folders;
  }

  public List<Partition> changedAfter(long revision) {
    return byValues.values().stream()
        .filter(entry -> entry.revision() > revision)
        .map(Entry::partition)
        .toList();
  }

  public Optional<Entry> find(List<String> values) {
    return Optional.ofNullable(byValues.get(values));
  }

  /** Those that a domain of the partition columns allows, in the order of their names. */
  public List<Partition> select(Domain domain) {
    Predicate<List<String>> allowed = domain.ofPartitions(keys);
    return domain.columns().entrySet().stream()
        .filter(column -> !column.getValue().nulls())
        .map(column -> candidates(column.getKey(), column.getValue()))
        .min(Comparator.comparingLong(found -> found.stream().mapToLong(List::size).sum()))
        .map(
            found ->
                found.stream()
                    .flatMap(List::stream)
                    .sorted(Comparator.comparing(Entry::name))
                    .map(Entry::partition))
        .orElseGet(all::stream)
        .filter(partition -> allowed.test(partition.values()))
        .toList();
  }

  private List<List<Entry>> candidates(int position, Allowed allowed) {
    NavigableMap<Point, List<Entry>> index = byKey.computeIfAbsent(position, this::index);
    return allowed.ranges().asRanges().stream()
        .flatMap(range -> Maps.subMap(index, range).values().stream())
        .toList();
  }

  private NavigableMap<Point, List<Entry>> index(int position) {
    NavigableMap<Point, List<Entry>> index = new TreeMap<>();
    Type.Kind kind = keys.get(position).type().kind();
    byValues.forEach(
        (values, entry) ->
            Point.ofPartition(kind, values.get(position))
                .ifPresent(
                    point -> index.computeIfAbsent(point, _ -> new ArrayList<>()).add(entry)));
    return index;
  }

  int fileCount() {
    return byValues.values().stream().mapToInt(entry -> entry.files().size()).sum();
  }
}
