package dev.skep.server.iceberg;

import com.google.common.collect.Maps;
import dev.skep.model.Constraint;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.protocol.table.PartitionTerm;
import dev.skep.storage.Uris;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Translates between Skep's description of a table and Iceberg's. */
final class Descriptions {
  static final String CATALOG = "iceberg.catalog";
  static final String PURGE = "external.table.purge";

  /** The properties of a catalog's entry that only say where the table is. */
  static final Set<String> POINTING = Set.of(Table.TYPE, Table.METADATA_LOCATION, CATALOG);

  private Descriptions() {}

  /** The properties that belong in the table's metadata. */
  static Map<String, String> icebergsOwn(Table table) {
    return Maps.filterKeys(
        table.properties(), key -> !POINTING.contains(key) && !key.equals(PURGE));
  }

  /** The table as a worker sees it: without partitions, which Iceberg hides. */
  static Table of(Table entry, org.apache.iceberg.Table table, Schema schema) {
    return entry.edited(
        draft -> {
          draft.columns = IcebergTypes.columns(schema.columns());
          draft.partitionColumns = List.of();
          draft.buckets = null;
          draft.location = Uris.absolute(table.location());
          draft.storage = new FileLayouts(schema, table.properties()).written(table.spec());
          draft.properties.keySet().removeIf(key -> !POINTING.contains(key) && !key.equals(PURGE));
          // A property must not change how the files are read.
          draft.properties.putAll(
              Maps.filterKeys(
                  table.properties(),
                  key ->
                      !POINTING.contains(key)
                          && !key.matches(
                              "external.table.purge|skep\\..*|parquet\\.column\\..*|storage_handler")));
          draft.properties.put("format-version", String.valueOf(TableUtil.formatVersion(table)));
          draft.constraints.clear();
          for (NestedField field : schema.columns()) {
            if (field.writeDefault() != null) {
              String text =
                  IcebergTypes.text(field, field.writeDefault())
                      .replace("\\", "\\\\")
                      .replace("'", "\\'");
              draft.constraints.add(
                  new Constraint(
                      "default_" + field.fieldId(),
                      Constraint.Kind.DEFAULT,
                      List.of(IcebergTypes.name(field)),
                      "CAST('%s' AS %s)"
                          .formatted(text, IcebergTypes.columns(List.of(field)).getFirst().type()),
                      false,
                      true));
            }
          }
        });
  }

  /** The format that Hive records for an Iceberg table. */
  static Storage hives(Map<String, String> properties) {
    String hive = "org.apache.iceberg.mr.hive.HiveIceberg";
    return new Storage(hive + "SerDe", hive + "InputFormat", hive + "OutputFormat", properties);
  }

  static Schema schema(Table declared) {
    if (declared.columns().isEmpty()) {
      throw new SkepException(
          ErrorCode.NO_COLUMNS,
          declared.name()
              + " needs a list of columns, since there is no Iceberg table at its location");
    }
    return IcebergTypes.schema(
        declared.columns(),
        declared.constraints().stream()
            .flatMap(notNull -> notNull.columns().stream())
            .collect(Collectors.toSet()));
  }

  static PartitionSpec spec(Table declared, Schema schema) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (PartitionTerm term : PartitionTerm.of(declared.storage())) {
      spec =
          switch (term.function()) {
            case "year" -> spec.year(term.column());
            case "month" -> spec.month(term.column());
            case "day" -> spec.day(term.column());
            case "hour" -> spec.hour(term.column());
            case "bucket" -> spec.bucket(term.column(), term.number());
            case "truncate" -> spec.truncate(term.column(), term.number());
            case "identity" -> spec.identity(term.column());
            default -> spec;
          };
    }
    return spec.build();
  }
}
