package dev.skep.server.iceberg;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skep.model.Storage;
import dev.skep.protocol.table.PartitionTerm;
import dev.skep.protocol.table.Split;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Tells a worker how to find some of an Iceberg table's columns in its files. */
final class FileLayouts {
  private static final String FIELD_IDS = "skep.field.ids";
  private static final String IO = "org.apache.hadoop.hive.ql.io.";

  private final Schema schema;
  private final @Nullable NameMapping mapping;
  private final Map<List<Object>, Split.Layout> known = new HashMap<>();

  FileLayouts(Schema schema, Map<String, String> properties) {
    this.schema = schema;
    this.mapping =
        properties.get(TableProperties.DEFAULT_NAME_MAPPING) instanceof String json
            ? NameMappingParser.fromJson(json)
            : null;
  }

  /** The format of new files. */
  Storage written(PartitionSpec spec) {
    return parquet(
        Map.of(
            FIELD_IDS,
            ids(schema.columns(), Map.of()).toString(),
            PartitionTerm.PROPERTY,
            PartitionTerm.text(terms(spec))));
  }

  static List<PartitionTerm> terms(PartitionSpec spec) {
    // The column of a term that was dropped from a table of the first version may be gone too.
    return spec.fields().stream()
        .map(
            field ->
                new PartitionTerm(
                    field.transform().toString(),
                    Objects.requireNonNullElse(
                            spec.schema().findColumnName(field.sourceId()),
                            spec.schema().columns().getFirst().name())
                        .toLowerCase(Locale.ROOT)))
        .toList();
  }

  /**
   * @param fixed the values, by field, that all of the file's rows have and that it may not hold
   */
  Split.Layout of(FileFormat format, Map<Integer, String> fixed) {
    return known.computeIfAbsent(
        List.of(format, fixed),
        _ -> {
          Map<String, String> ids = Map.of(FIELD_IDS, ids(schema.columns(), fixed).toString());
          return new Split.Layout(
              Split.Origin.FOUND,
              List.of(),
              switch (format) {
                case PARQUET -> parquet(ids);
                case ORC -> {
                  for (NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
                    if (field.initialDefault() != null || field.type().typeId() == TypeID.UUID) {
                      throw Failures.unsupported(
                          "a default value or the type uuid in Iceberg's ORC files, as "
                              + field.name()
                              + " has");
                    }
                  }
                  yield new Storage(
                      IO + "orc.OrcSerde",
                      IO + "orc.OrcInputFormat",
                      IO + "orc.OrcOutputFormat",
                      ids);
                }
                default ->
                    throw Failures.unsupported(
                        "Iceberg's data and delete files in the format " + format);
              });
        });
  }

  private static Storage parquet(Map<String, String> properties) {
    return new Storage(
        IO + "parquet.serde.ParquetHiveSerDe",
        IO + "parquet.MapredParquetInputFormat",
        IO + "parquet.MapredParquetOutputFormat",
        properties);
  }

  private ArrayNode ids(List<NestedField> fields, Map<Integer, String> fixed) {
    ArrayNode all = JsonNodeFactory.instance.arrayNode();
    for (NestedField field : fields) {
      ObjectNode one =
          all.addObject()
              .put("field-id", field.fieldId())
              .put("required", field.isRequired())
              .put("fixed", fixed.get(field.fieldId()));
      MappedField mapped = mapping == null ? null : mapping.find(field.fieldId());
      (mapped == null ? Set.of(field.name()) : mapped.names()).forEach(one.putArray("names")::add);
      if (field.initialDefault() != null) {
        one.put("initial", IcebergTypes.text(field, field.initialDefault()));
      }
      if (field.type().isNestedType()) {
        one.set("fields", ids(field.type().asNestedType().fields(), fixed));
      }
    }
    return all;
  }
}
