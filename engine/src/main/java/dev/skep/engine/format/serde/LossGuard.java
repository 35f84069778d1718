package dev.skep.engine.format.serde;

import dev.skep.engine.format.TableFormat;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.io.HiveBaseCharWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObject;
import org.apache.hadoop.io.BytesWritable;
import org.jspecify.annotations.Nullable;

/** Refuses the values that Hive's binary formats would store as others. */
final class LossGuard {
  private final TableFormat format;
  private final boolean isAvro;
  private final boolean needsMapKeys;
  private final boolean emptyIsNull;

  LossGuard(TableFormat format) {
    this.format = format;
    isAvro = format.isAvro();
    needsMapKeys = isAvro || format.isParquet();
    emptyIsNull = format.serde().endsWith(".LazyBinaryColumnarSerDe");
  }

  void check(List<@Nullable Object> row) throws IOException {
    for (int i = 0; (needsMapKeys || emptyIsNull) && i < row.size(); i++) {
      String loss = emptyIsNull ? emptiness(row.get(i)) : loss(row.get(i));
      if (loss != null) {
        throw new IOException("column %s has %s".formatted(format.columns().get(i).name(), loss));
      }
    }
  }

  private static @Nullable String emptiness(@Nullable Object value) {
    return (value instanceof HiveBaseCharWritable text && text.getTextValue().getLength() == 0)
            || (value instanceof BytesWritable bytes && bytes.getLength() == 0)
        ? "an empty value, which RCFile stores as NULL. Declare it as string, or use ORC"
        : null;
  }

  private @Nullable String loss(@Nullable Object value) {
    return switch (value) {
      case TimestampWritableV2 time when isAvro && time.getNanos() % 1_000_000 != 0 ->
          "the timestamp %s, and Avro keeps only milliseconds. Round it, or use Parquet or ORC"
              .formatted(time);
      case Map<?, ?> map when map.containsKey(null) ->
          "a map with a NULL key, which the format cannot hold";
      case Map<?, ?> map -> loss(map.values());
      case UnionObject union -> loss(union.getObject());
      case Collection<?> parts -> {
        for (Object part : parts) {
          if (loss(part) instanceof String loss) {
            yield loss;
          }
        }
        yield null;
      }
      case null, default -> null;
    };
  }
}
