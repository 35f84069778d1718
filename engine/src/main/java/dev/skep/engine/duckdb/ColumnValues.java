package dev.skep.engine.duckdb;

import dev.skep.engine.value.Row;
import dev.skep.engine.value.Value;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** The nodes that read a vector. The commonest types each have one small enough to be inlined. */
final class ColumnValues {
  private ColumnValues() {}

  static Value of(VectorReader reader, Row row) {
    return switch (reader.reused()) {
      case LongWritable number ->
          new Value(reader.inspector()) {
            @Override
            public @Nullable Object get() {
              if (reader.isNull(row.index())) {
                return null;
              }
              number.set(reader.getInt64(row.index()));
              return number;
            }
          };
      case IntWritable number ->
          new Value(reader.inspector()) {
            @Override
            public @Nullable Object get() {
              if (reader.isNull(row.index())) {
                return null;
              }
              number.set(reader.getInt32(row.index()));
              return number;
            }
          };
      case DoubleWritable number ->
          new Value(reader.inspector()) {
            @Override
            public @Nullable Object get() {
              if (reader.isNull(row.index())) {
                return null;
              }
              number.set(Double.longBitsToDouble(reader.getInt64(row.index())));
              return number;
            }
          };
      case Text text ->
          new Value(reader.inspector()) {
            @Override
            public @Nullable Object get() {
              return reader.isNull(row.index()) ? null : reader.getText(row.index(), text);
            }
          };
      case null, default ->
          new Value(reader.inspector()) {
            @Override
            public @Nullable Object get() {
              return reader.read(row.index());
            }
          };
    };
  }
}
