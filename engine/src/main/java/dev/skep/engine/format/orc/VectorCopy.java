package dev.skep.engine.format.orc;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableHiveDecimalObjectInspector;

import dev.skep.engine.duckdb.VectorWriter;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.orc.TypeDescription;

/** Copies values from ORC's vectors to DuckDB's. */
final class VectorCopy {
  private static final byte[] EMPTY = {};

  private VectorCopy() {}

  /** Copies {@code count} values, from position {@code first} on, to the rows from {@code row}. */
  static void copy(
      TypeDescription type, ColumnVector from, int first, int count, VectorWriter to, int row) {
    // A loop of its own for each common kind of vector, which the compiler then keeps tight.
    switch (from) {
      case LongColumnVector longs when type.getCategory() != TypeDescription.Category.BOOLEAN ->
          copyLongs(longs, first, count, to, row);
      case DoubleColumnVector doubles -> copyDoubles(doubles, first, count, to, row);
      case BytesColumnVector bytes -> copyBytes(bytes, first, count, to, row);
      default -> copyOthers(type, from, first, count, to, row);
    }
  }

  private static void copyLongs(
      LongColumnVector from, int first, int count, VectorWriter to, int row) {
    for (int i = 0; i < count; i++) {
      int at = from.isRepeating ? 0 : first + i;
      if (isNull(from, at)) {
        to.setNull(row + i);
      } else {
        to.setLong(row + i, from.vector[at]);
      }
    }
  }

  private static void copyDoubles(
      DoubleColumnVector from, int first, int count, VectorWriter to, int row) {
    for (int i = 0; i < count; i++) {
      int at = from.isRepeating ? 0 : first + i;
      if (isNull(from, at)) {
        to.setNull(row + i);
      } else {
        to.setDouble(row + i, from.vector[at]);
      }
    }
  }

  private static void copyBytes(
      BytesColumnVector from, int first, int count, VectorWriter to, int row) {
    for (int i = 0; i < count; i++) {
      int at = from.isRepeating ? 0 : first + i;
      if (isNull(from, at)) {
        to.setNull(row + i);
      } else if (from.length[at] == 0) {
        to.setBytes(row + i, EMPTY, 0, 0);
      } else {
        to.setBytes(row + i, from.vector[at], from.start[at], from.length[at]);
      }
    }
  }

  private static void copyOthers(
      TypeDescription type, ColumnVector from, int first, int count, VectorWriter to, int row) {
    for (int i = 0; i < count; i++) {
      int at = from.isRepeating ? 0 : first + i;
      if (isNull(from, at)) {
        to.setNull(row + i);
      } else if (from instanceof LongColumnVector flags) {
        to.setBoolean(row + i, flags.vector[at] != 0);
      } else if (from instanceof TimestampColumnVector times) {
        to.setTimestamp(row + i, Math.floorDiv(times.time[at], 1000), times.nanos[at]);
      } else if (from instanceof DecimalColumnVector decimals) {
        to.write(row + i, decimals.vector[at], writableHiveDecimalObjectInspector);
      } else {
        copyNested(type.getChildren(), from, at, first + i, to, row + i);
      }
    }
  }

  private static boolean isNull(ColumnVector vector, int at) {
    return !vector.noNulls && vector.isNull[at];
  }

  /** A struct's or union's children are indexed by {@code position}, even where it repeats. */
  private static void copyNested(
      List<TypeDescription> types,
      ColumnVector from,
      int at,
      int position,
      VectorWriter to,
      int row) {
    switch (from) {
      case ListColumnVector list -> {
        int length = (int) list.lengths[at];
        int start = to.setLength(row, length);
        copy(types.getFirst(), list.child, (int) list.offsets[at], length, to.child(0), start);
      }
      case MapColumnVector map -> {
        int length = (int) map.lengths[at];
        int start = to.setLength(row, length);
        VectorWriter entries = to.child(0);
        copy(types.get(0), map.keys, (int) map.offsets[at], length, entries.child(0), start);
        copy(types.get(1), map.values, (int) map.offsets[at], length, entries.child(1), start);
      }
      case StructColumnVector struct -> {
        for (int i = 0; i < types.size(); i++) {
          copy(types.get(i), struct.fields[i], position, 1, to.child(i), row);
        }
      }
      case UnionColumnVector union -> {
        to.child(0).setLong(row, union.tags[at]);
        for (int i = 0; i < types.size(); i++) {
          if (i == union.tags[at]) {
            copy(types.get(i), union.fields[i], position, 1, to.child(i + 1), row);
          } else {
            to.child(i + 1).setNull(row);
          }
        }
      }
      default -> throw new IllegalArgumentException("the ORC vector " + from.getClass());
    }
  }
}
