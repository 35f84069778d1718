package dev.skep.engine.table;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo;

import com.google.common.collect.Streams;
import dev.skep.engine.plan.Types;
import dev.skep.model.Table;
import dev.skep.protocol.table.Partition;
import java.util.List;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Converts between a partition's value as text and as the standard writable of its type. */
public final class PartitionValues {
  private PartitionValues() {}

  /** Null for the default partition, and for text that is no value of the type. */
  public static @Nullable Object parse(String text, TypeInfo type) {
    if (text.equals(Partition.NULL_VALUE)) {
      return null;
    }
    return ObjectInspectorConverters.getConverter(
            javaStringObjectInspector, getStandardWritableObjectInspectorFromTypeInfo(type))
        .convert(text);
  }

  /** What a query sees. As in Hive, a string column shows the default partition's name. */
  public static @Nullable Object read(String text, TypeInfo type) {
    return type.equals(TypeInfoFactory.stringTypeInfo) ? new Text(text) : parse(text, type);
  }

  /** The values of the partition to which a row goes that has these, however they are spelled. */
  public static List<String> written(Table table, List<String> values) {
    return Streams.zip(
            table.partitionColumns().stream().map(column -> Types.of(column.type())),
            values.stream(),
            (type, text) -> format(parse(text, type), type))
        .toList();
  }

  /** NULL and the empty string both go to the default partition. */
  public static String format(@Nullable Object value, TypeInfo type) {
    var inspector = (PrimitiveObjectInspector) getStandardWritableObjectInspectorFromTypeInfo(type);
    String text =
        switch (value) {
          case HiveCharWritable padded -> padded.getStrippedValue().toString();
          // A cast to string would give TRUE, and pad a decimal to its scale.
          case BooleanWritable _, HiveDecimalWritable _ -> String.valueOf(value);
          case null, default -> PrimitiveObjectInspectorUtils.getString(value, inspector);
        };
    return text == null || text.isEmpty() ? Partition.NULL_VALUE : text;
  }
}
