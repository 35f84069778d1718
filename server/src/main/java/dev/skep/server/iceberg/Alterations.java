package dev.skep.server.iceberg;

import com.google.common.base.Strings;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.PartitionTerm;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Carries out ALTER TABLE with Iceberg's own operations, which refuse what would harm its files.
 */
final class Alterations {
  private Alterations() {}

  /**
   * @param old the table as it was described to the worker
   */
  static void alter(org.apache.iceberg.Table table, Table old, Change.AlterTable change) {
    Table altered = change.altered();
    if (!old.edited(
            draft -> {
              draft.columns = altered.columns();
              draft.name = altered.name();
              draft.properties.clear();
              draft.properties.putAll(altered.properties());
              draft.storage = altered.storage();
              draft.constraints.clear();
            })
        .equals(
            altered.edited(
                draft ->
                    draft.constraints.removeIf(
                        kept ->
                            old.constraints().stream()
                                .anyMatch(each -> each.name().equals(kept.name())))))) {
      throw Failures.unsupported(
          "changing the location, kind, buckets or constraints of an Iceberg table");
    }
    if (!old.columns().equals(altered.columns())) {
      UpdateSchema update = table.updateSchema();
      columns(update, null, table.schema().columns(), altered.columns(), change.renamedColumns());
      update.commit();
    } else if (!PartitionTerm.of(old.storage()).equals(PartitionTerm.of(altered.storage()))) {
      partitions(table, PartitionTerm.of(altered.storage()));
    } else {
      properties(
          table, Maps.difference(Descriptions.icebergsOwn(old), Descriptions.icebergsOwn(altered)));
    }
  }

  static void snapshots(org.apache.iceberg.Table table, Change.Snapshots change) {
    String value = change.argument();
    switch (change.step()) {
      case ROLL_BACK -> table.manageSnapshots().rollbackTo(Long.parseLong(value)).commit();
      case ROLL_BACK_TO_TIME ->
          table.manageSnapshots().rollbackToTime(Long.parseLong(value)).commit();
      case SET_CURRENT ->
          table
              .manageSnapshots()
              .setCurrentSnapshot(
                  table.refs().get(value) instanceof SnapshotRef ref
                      ? ref.snapshotId()
                      : Long.parseLong(value))
              .commit();
      case EXPIRE_OLD -> table.expireSnapshots().commit();
      case EXPIRE_BEFORE -> table.expireSnapshots().expireOlderThan(Long.parseLong(value)).commit();
      case RETAIN_LAST ->
          table
              .expireSnapshots()
              .expireOlderThan(Long.MAX_VALUE)
              .retainLast(Integer.parseInt(value))
              .commit();
      case EXPIRE -> {
        // Otherwise those that are older than the table's limit would go too.
        ExpireSnapshots expire = table.expireSnapshots().expireOlderThan(0);
        Stream.of(value.split(","))
            .forEach(id -> expire.expireSnapshotId(Long.parseLong(id.strip())));
        expire.commit();
      }
    }
  }

  private static void properties(
      org.apache.iceberg.Table table, MapDifference<String, String> difference) {
    if (!difference.areEqual()) {
      UpdateProperties update = table.updateProperties();
      difference.entriesOnlyOnLeft().keySet().forEach(update::remove);
      difference.entriesOnlyOnRight().forEach(update::set);
      difference.entriesDiffering().forEach((key, values) -> update.set(key, values.rightValue()));
      update.commit();
    }
  }

  private static void partitions(org.apache.iceberg.Table table, List<PartitionTerm> wanted) {
    List<PartitionTerm> old = FileLayouts.terms(table.spec());
    UpdatePartitionSpec update = table.updateSpec().caseSensitive(false);
    for (int i = 0; i < old.size(); i++) {
      if (!wanted.contains(old.get(i)) && !old.get(i).function().equals("void")) {
        update.removeField(table.spec().fields().get(i).name());
      }
    }
    for (PartitionTerm term : wanted) {
      if (!old.contains(term)) {
        update.addField(
            Expressions.transform(term.column(), Transforms.fromString(term.transform())));
      }
    }
    update.commit();
  }

  /**
   * @param parent the path of the struct that has these fields; null for the table
   */
  private static void columns(
      UpdateSchema update,
      @Nullable String parent,
      List<NestedField> fields,
      List<TableColumn> wanted,
      Map<String, String> renamed) {
    String prefix = parent == null ? "" : parent + ".";
    Map<String, NestedField> byNewName = new LinkedHashMap<>();
    for (NestedField field : fields) {
      String name = renamed.getOrDefault(IcebergTypes.name(field), IcebergTypes.name(field));
      if (wanted.stream().anyMatch(column -> column.name().equals(name))) {
        byNewName.put(name, field);
      } else {
        update.deleteColumn(prefix + field.name());
      }
    }
    List<String> order = new ArrayList<>();
    for (TableColumn column : wanted) {
      NestedField field = byNewName.get(column.name());
      order.add(prefix + (field == null ? column.name() : field.name()));
      if (field == null) {
        update.addColumn(
            parent,
            column.name(),
            IcebergTypes.iceberg(column.type(), new AtomicInteger()),
            Strings.emptyToNull(column.comment()));
        continue;
      }
      retype(update, order.getLast(), field, column.type());
      if (parent == null && !column.comment().equals(Strings.nullToEmpty(field.doc()))) {
        update.updateColumnDoc(field.name(), column.comment());
      }
      if (!IcebergTypes.name(field).equals(column.name())) {
        update.renameColumn(order.getLast(), column.name());
      }
    }
    for (int i = 1; i < order.size(); i++) {
      update.moveAfter(order.get(i), order.get(i - 1));
    }
  }

  private static void retype(
      UpdateSchema update, String path, NestedField field, dev.skep.model.Type wanted) {
    if (IcebergTypes.columns(List.of(field)).getFirst().type().equals(wanted)) {
      return;
    }
    Type type = IcebergTypes.iceberg(wanted, new AtomicInteger());
    if (type.isPrimitiveType()) {
      update.updateColumn(path, type.asPrimitiveType());
    } else if (type.typeId() != field.type().typeId()) {
      throw Failures.unsupported(
          "changing the column %s of an Iceberg table to %s".formatted(path, wanted));
    } else if (type.isStructType()) {
      columns(update, path, field.type().asStructType().fields(), wanted.fields(), Map.of());
    } else {
      List<NestedField> parts = field.type().asNestedType().fields();
      for (int i = 0; i < parts.size(); i++) {
        retype(update, path + "." + parts.get(i).name(), parts.get(i), wanted.parts().get(i));
      }
    }
  }
}
