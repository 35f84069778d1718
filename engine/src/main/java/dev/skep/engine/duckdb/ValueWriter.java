package dev.skep.engine.duckdb;

import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/**
 * Writes a function's results to a vector. The commonest types each have a writer that needs no
 * inspector, and is small enough to be inlined.
 */
interface ValueWriter {
  void write(int row, Object value, ObjectInspector inspector);

  static ValueWriter of(VectorWriter vector) {
    ObjectWriter others = new ObjectWriter(vector);
    return switch (vector.category) {
      case LONG ->
          (row, value, inspector) -> {
            if (value instanceof LongWritable number) {
              vector.setInt64(row, number.get());
            } else if (value instanceof Long number) {
              vector.setInt64(row, number);
            } else {
              others.write(row, value, inspector);
            }
          };
      case INT ->
          (row, value, inspector) -> {
            if (value instanceof IntWritable number) {
              vector.setInt32(row, number.get());
            } else if (value instanceof Integer number) {
              vector.setInt32(row, number);
            } else {
              others.write(row, value, inspector);
            }
          };
      case DOUBLE ->
          (row, value, inspector) -> {
            if (value instanceof DoubleWritable number) {
              vector.setInt64(row, Double.doubleToRawLongBits(number.get()));
            } else if (value instanceof Double number) {
              vector.setInt64(row, Double.doubleToRawLongBits(number));
            } else {
              others.write(row, value, inspector);
            }
          };
      case STRING ->
          (row, value, inspector) -> {
            if (value instanceof Text text) {
              vector.setBytes(row, text.getBytes(), 0, text.getLength());
            } else if (value instanceof String string) {
              vector.setString(row, string);
            } else {
              others.write(row, value, inspector);
            }
          };
      default -> others::write;
    };
  }
}
