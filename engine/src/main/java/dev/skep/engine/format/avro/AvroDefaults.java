package dev.skep.engine.format.avro;

import dev.skep.engine.format.Failures;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.serde.FormatClasses;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.avro.AvroGenericRecordWritable;
import org.apache.hadoop.hive.serde2.avro.AvroSerdeUtils;
import org.apache.hadoop.hive.serde2.avro.AvroSerdeUtils.AvroTableProperties;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;

/** An Avro table's schema, and what it gives a column in rows that were written without it. */
public record AvroDefaults(TableFormat format, FormatClasses classes) {
  /** The column's default as a standard writable, or null. */
  public @Nullable Object of(int position) {
    try {
      return classes.call(() -> Optional.ofNullable(read(position))).orElse(null);
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.BAD_DATA, "Cannot read the defaults in the schema of " + format.name(), e);
    }
  }

  public Schema schema() {
    try {
      // The SerDe leaves its schema in the job, from wherever that came.
      classes.call(() -> classes.newSerDe(format.properties()));
      return AvroSerdeUtils.getSchemaFor(
          classes.job().get(AvroTableProperties.AVRO_SERDE_SCHEMA.getPropName()));
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.BAD_DATA,
          "Cannot read the schema of " + format.name() + ": " + Failures.reason(e),
          e);
    }
  }

  private @Nullable Object read(int position) throws SerDeException {
    Schema.Field field = schema().getFields().get(position);
    if (!field.hasDefaultValue()) {
      return null;
    }
    Schema schema =
        Schema.createRecord(
            "skep_default", null, null, false, List.of(new Schema.Field(field, field.schema())));
    GenericRecord record = new GenericData.Record(schema);
    record.put(0, GenericData.get().getDefaultValue(field));
    var writable = new AvroGenericRecordWritable(record);
    writable.setFileSchema(schema);

    var properties = new Properties();
    properties.setProperty(AvroTableProperties.SCHEMA_LITERAL.getPropName(), schema.toString());
    AbstractSerDe serDe = classes.newSerDe(properties);
    StructObjectInspector row = classes.inspector(serDe);
    StructField column = row.getAllStructFieldRefs().getFirst();
    return ObjectInspectorUtils.copyToStandardObject(
        row.getStructFieldData(serDe.deserialize(writable), column),
        column.getFieldObjectInspector(),
        ObjectInspectorCopyOption.WRITABLE);
  }
}
