package dev.skep.server.metastore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.registry.table.TableCommit;
import io.trino.hive.thrift.metastore.AddPartitionsRequest;
import io.trino.hive.thrift.metastore.DropPartitionsRequest;
import io.trino.hive.thrift.metastore.RequestPartsSpec;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Gathers what one commit does to one table's partitions, and sends it in few calls. */
final class PartitionChanges {
  private static final int PER_CALL = 1000;

  private enum Wish {
    ADD,
    ADD_IF_MISSING,
    APPEND,
    REPLACE
  }

  private record Wanted(Partition partition, Wish wish) {}

  private final MetastoreCommit commit;
  private final MetastoreVisit visit;
  private final HiveTable table;
  private final String database;
  private final String name;
  private final Map<List<String>, Wanted> wanted = new LinkedHashMap<>();
  private final Set<List<String>> dropped = new LinkedHashSet<>();

  PartitionChanges(MetastoreCommit commit, MetastoreVisit visit, HiveTable table) {
    this.commit = commit;
    this.visit = visit;
    this.table = table;
    this.database = table.table().name().database();
    this.name = table.table().name().name();
  }

  void add(Partition partition, boolean ifNotExists) {
    wanted.putIfAbsent(
        partition.values(), new Wanted(partition, ifNotExists ? Wish.ADD_IF_MISSING : Wish.ADD));
  }

  /** Files have come to or gone from its folder. */
  void fill(Partition partition, boolean replace) {
    wanted.merge(
        partition.values(),
        new Wanted(partition, replace ? Wish.REPLACE : Wish.APPEND),
        (one, other) -> one.wish() == Wish.REPLACE ? one : other);
  }

  void drop(List<String> values) {
    wanted.remove(values);
    dropped.add(values);
  }

  void reshape(List<String> values, Shape shape) {
    var record = existing(values);
    Table own = shape.of(table.table());
    ThriftTables.describe(own.storage(), own.columns(), requireNonNull(record.getSd()));
    commit.call(
        thrift ->
            thrift.alterPartitionWithEnvironmentContext(
                database, name, record, MetastoreCommit.withoutStatistics()),
        () -> Objects.equals(existing(values).getSd(), record.getSd()));
  }

  void alter(List<String> values, Partition altered) {
    var record = existing(values);
    record.setValues(altered.values());
    requireNonNull(record.getSd()).setLocation(altered.location());
    clearStatistics(record);
    commit.call(
        thrift -> {
          if (values.equals(altered.values())) {
            thrift.alterPartitionWithEnvironmentContext(
                database, name, record, MetastoreCommit.withoutStatistics());
          } else {
            thrift.renamePartition(database, name, values, record);
          }
        },
        () -> now(List.of(altered.values())).stream().anyMatch(found -> isAt(found, altered)));
  }

  void send() {
    List<io.trino.hive.thrift.metastore.Partition> changed = new ArrayList<>();
    for (var record : now(List.copyOf(wanted.keySet()))) {
      Wanted each = requireNonNull(wanted.remove(record.getValues()));
      if (each.wish() == Wish.ADD) {
        throw new SkepException(
            ErrorCode.ALREADY_EXISTS,
            "Partition already exists: %s of %s"
                .formatted(name(requireNonNull(record.getValues())), table.table().name()));
      } else if (each.wish() != Wish.ADD_IF_MISSING) {
        if (!isAt(record, each.partition())) {
          throw TableCommit.conflict(table.table().name(), "altered");
        }
        clearStatistics(record);
        if (each.wish() == Wish.REPLACE) {
          record.setSd(files(each.partition()));
        }
        changed.add(record);
      }
    }
    for (List<Wanted> page : Lists.partition(List.copyOf(wanted.values()), PER_CALL)) {
      List<List<String>> values = Lists.transform(page, each -> each.partition().values());
      var request =
          new AddPartitionsRequest(
              database, name, page.stream().map(each -> record(each.partition())).toList(), false);
      request.setNeedResult(false);
      commit.call(
          thrift -> thrift.addPartitionsReq(request), () -> now(values).size() == values.size());
      commit.onFailure(thrift -> thrift.dropPartitionsReq(dropping(values)));
    }
    // Last, since it cannot be undone.
    if (!changed.isEmpty()) {
      commit.call(
          thrift ->
              thrift.alterPartitionsWithEnvironmentContext(
                  database, name, changed, MetastoreCommit.withoutStatistics()),
          () ->
              now(Lists.transform(changed, record -> requireNonNull(record.getValues()))).stream()
                  .map(record -> record.getSd())
                  .toList()
                  .equals(Lists.transform(changed, record -> requireNonNull(record.getSd()))));
    }
    if (!dropped.isEmpty()) {
      List<List<String>> values = List.copyOf(dropped);
      commit.call(
          thrift -> thrift.dropPartitionsReq(dropping(values)), () -> now(values).isEmpty());
    }
  }

  private List<io.trino.hive.thrift.metastore.Partition> now(List<List<String>> values) {
    return visit.finder(table.table()).fetch(values);
  }

  private io.trino.hive.thrift.metastore.Partition record(Partition partition) {
    return new io.trino.hive.thrift.metastore.Partition(
        partition.values(),
        database,
        name,
        visit.metastore().now(),
        0,
        files(partition),
        new HashMap<>());
  }

  /** The table's format and columns, in which Skep writes. */
  private StorageDescriptor files(Partition partition) {
    StorageDescriptor files = requireNonNull(table.record().getSd()).deepCopy();
    files.setLocation(partition.location());
    return files;
  }

  private io.trino.hive.thrift.metastore.Partition existing(List<String> values) {
    return now(List.of(values)).stream()
        .findFirst()
        .orElseThrow(() -> TableCommit.conflict(table.table().name(), "written"));
  }

  private DropPartitionsRequest dropping(List<List<String>> values) {
    var request =
        new DropPartitionsRequest(
            database, name, RequestPartsSpec.names(Lists.transform(values, this::name)));
    request.setDeleteData(false);
    request.setIfExists(true);
    request.setNeedResult(false);
    return request;
  }

  private String name(List<String> values) {
    return PartitionNames.name(table.table().partitionColumns(), values);
  }

  private static boolean isAt(
      io.trino.hive.thrift.metastore.Partition record, Partition partition) {
    return Objects.equals(
        ThriftTables.location(requireNonNull(record.getSd()).getLocation()), partition.location());
  }

  private static void clearStatistics(io.trino.hive.thrift.metastore.Partition record) {
    record.setParameters(ThriftTables.map(record.getParameters()));
    requireNonNull(record.getParameters())
        .keySet()
        .removeIf(HiveTable.STATISTIC.asMatchPredicate());
  }
}
