package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.syntax.TypeTrees;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.model.TableDraft;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** The forms of ALTER TABLE that add, drop, rename and move partitions. */
final class AlterPartitions {
  private final StatementContext context;
  private final TableSnapshot snapshot;
  private final Table table;

  AlterPartitions(StatementContext context, TableSnapshot snapshot) {
    this.context = context;
    this.snapshot = snapshot;
    this.table = snapshot.table();
  }

  List<Change> add(ASTNode clause) {
    List<Partition> added = new ArrayList<>();
    for (ASTNode node : Syntax.children(clause)) {
      if (node.getType() == HiveParser.TOK_PARTSPEC) {
        List<String> values = PartitionSpec.of(node, table).completeValues();
        added.add(new Partition(values, null));
      } else if (node.getType() == HiveParser.TOK_PARTITIONLOCATION) {
        added.add(new Partition(added.removeLast().values(), location(Syntax.child(node, 0))));
      }
    }
    boolean ifNotExists = Syntax.has(clause, HiveParser.TOK_IFNOTEXISTS);
    return added.stream()
        .<Change>map(partition -> new Change.AddPartition(table.name(), partition, ifNotExists))
        .toList();
  }

  List<Change> drop(ASTNode clause) {
    boolean mayBeMissing =
        TableStatements.mayBeMissing(context, Syntax.has(clause, HiveParser.TOK_IFEXISTS));
    Set<Change> changes = new LinkedHashSet<>();
    for (ASTNode node : Syntax.children(clause)) {
      if (node.getType() == HiveParser.TOK_PARTSPEC) {
        List<Partition> matching =
            PartitionFilter.of(node, table).select(new TableParts(context, snapshot));
        if (matching.isEmpty() && !mayBeMissing) {
          throw new SkepException(
              ErrorCode.PARTITION_NOT_FOUND, "Partition not found in " + table.name());
        }
        matching.forEach(
            partition ->
                changes.add(
                    new Change.DropPartition(
                        table.name(), snapshot.revision(), partition.values())));
      }
    }
    return List.copyOf(changes);
  }

  List<Change> rename(PartitionSpec from, ASTNode clause) {
    Partition old = one(from);

    return alter(old, PartitionSpec.within(clause, table).completeValues(), old.location());
  }

  List<Change> move(PartitionSpec spec, ASTNode clause) {
    Partition old = one(spec);

    return alter(old, old.values(), location(Syntax.child(clause, 0)));
  }

  /** PARTITION COLUMN: another comment, or a type in which every partition keeps its name. */
  void retype(ASTNode clause, TableDraft draft) {
    TableColumn key = TypeTrees.columns(clause).getFirst();
    int position = PartitionSpec.position(table, Syntax.child(clause, 0));
    for (Partition partition : new TableParts(context, snapshot).partitions(Domain.ALL)) {
      String value = partition.values().get(position);
      if (!PartitionSpec.canonical(key, value).equals(Optional.of(value))) {
        throw StoredFiles.wouldMisread(
            table,
            "the partition value '%s' is not how a %s is written".formatted(value, key.type()));
      }
    }
    draft.partitionColumns.set(position, key);
  }

  private Partition one(PartitionSpec spec) {
    spec.completeValues();
    return spec.existing(new TableParts(context, snapshot)).getFirst();
  }

  private List<Change> alter(Partition old, List<String> values, @Nullable String location) {
    return List.of(
        new Change.AlterPartition(
            table.name(), snapshot.revision(), old.values(), new Partition(values, location)));
  }

  /** A relative location lies under the table's. */
  private String location(ASTNode literal) {
    if (table.kind() == Table.Kind.VIRTUAL_VIEW) {
      throw Syntax.invalid("LOCATION clause illegal for view partition");
    }
    String path = Names.string(literal);
    boolean relative = table.location() != null && !path.matches("(?s)/.*|\\w+:/.*");
    return TableLookup.location(context, relative ? table.location() + "/" + path : path);
  }
}
