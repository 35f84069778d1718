package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.engine.table.TableReader;
import dev.skep.engine.table.TableWriter;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** The forms of ALTER TABLE that take rows to another place. */
record MovedRows(
    StatementContext context,
    TableReader reader,
    TableWriter writer,
    BiConsumer<Table, List<Split>> verifier) {
  /** EXCHANGE PARTITION: the target gets the source's partitions. */
  List<Change> exchange(TableSnapshot target, ASTNode clause) {
    TableSnapshot source =
        TableLookup.table(context, Syntax.child(clause, 1), "EXCHANGE PARTITION");
    Table from = source.table();
    Table to = target.table();
    if (!signature(from.columns()).equals(signature(to.columns()))
        || !signature(from.partitionColumns()).equals(signature(to.partitionColumns()))) {
      throw Syntax.invalid(
          "Tables %s and %s have incompatible schemas and their partitions cannot be exchanged"
              .formatted(from.name(), to.name()));
    }
    var parts = new TableParts(context, source);
    PartitionSpec spec = PartitionSpec.within(clause, from);
    List<Partition> moving = spec.existing(parts);
    if (moving.isEmpty()) {
      throw new SkepException(
          ErrorCode.PARTITION_NOT_FOUND, "Partition not found in " + from.name());
    }
    var targetParts = new TableParts(context, target);
    for (Partition partition : moving) {
      if (!targetParts.partitions(partition.values()).isEmpty()) {
        throw new SkepException(
            ErrorCode.ALREADY_EXISTS,
            "Partition already exists: %s of %s"
                .formatted(
                    PartitionNames.name(to.partitionColumns(), partition.values()), to.name()));
      }
    }
    List<Split> splits = parts.splits(moving);
    verifier.accept(
        from.edited(
            draft -> {
              draft.constraints.clear();
              draft.constraints.addAll(to.constraints());
            }),
        splits);
    var into = Destination.IntoTable.of(targetParts, List.of(), false);
    List<Change> changes = new ArrayList<>();
    moving.forEach(
        partition ->
            changes.add(
                new Change.AddPartition(
                    to.name(), new Partition(partition.values(), null), false)));
    if (into.usual().format() == WriteTarget.Format.WAREHOUSE
        && !splits.isEmpty()
        && splits.stream()
            .allMatch(
                split ->
                    split.layout().origin() != Split.Origin.FOUND
                        && split.layout().storage() == null)
        && from.storage().equals(to.storage())
        && from.properties().equals(to.properties())) {
      moving.forEach(
          partition ->
              changes.add(
                  new Change.MoveFiles(
                      from.name(),
                      source.revision(),
                      partition.values(),
                      to.name(),
                      target.revision())));
    } else {
      changes.addAll(copy(source, splits, into));
    }
    for (Partition partition : moving) {
      changes.add(new Change.Truncate(from.name(), source.revision(), partition.values()));
      changes.add(new Change.DropPartition(from.name(), source.revision(), partition.values()));
    }
    return changes;
  }

  /** Writes the rows that a table has in the warehouse to a folder, where DROP can leave them. */
  List<Change> toFolder(TableSnapshot source, Table altered) {
    Table external =
        altered.edited(
            draft -> draft.location = TableDefinition.freeFolder(context, altered.name(), true));
    var parts = new TableParts(context, source);
    List<Partition> listed =
        parts.partitions(Domain.ALL).stream()
            .filter(partition -> partition.location() == null)
            .toList();
    List<Change> changes =
        new ArrayList<>(List.of(new Change.LeaveWarehouse(external, source.revision())));
    listed.forEach(
        partition -> changes.add(new Change.AddPartition(external.name(), partition, true)));
    var target = new TableParts(context, TableSnapshot.uncommitted(external));
    changes.addAll(
        copy(source, parts.splits(listed), Destination.IntoTable.of(target, List.of(), false)));
    return changes;
  }

  private List<Change> copy(TableSnapshot source, List<Split> splits, Destination.IntoTable into) {
    Map<Integer, Column> columns = new TreeMap<>();
    Stream.concat(
            reader.columns(source.table()).stream(), source.table().partitionColumns().stream())
        .forEachOrdered(
            column ->
                columns.put(columns.size(), new Column(columns.size(), Types.of(column.type()))));
    String rows = reader.sql(new Plan.Scan(source, columns, Domain.ALL, splits));
    return writer
        .write(into, "SELECT * FROM (" + rows + ")", false, List.copyOf(columns.values()))
        .changes();
  }

  private static List<String> signature(List<TableColumn> columns) {
    return columns.stream().map(column -> column.name() + " " + column.type()).toList();
  }
}
