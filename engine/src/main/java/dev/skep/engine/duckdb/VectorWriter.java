package dev.skep.engine.duckdb;

import dev.skep.engine.*;
import dev.skep.engine.function.*;
import dev.skep.engine.plan.*;
import dev.skep.engine.script.*;
import dev.skep.protocol.function.*;
import java.util.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;
import org.jspecify.annotations.Nullable;

public final class VectorWriter {
  public void setNull(int row) {
    throw new UnsupportedOperationException();
  }

  public void setBoolean(int row, boolean value) {
    throw new UnsupportedOperationException();
  }

  /** Any integer type, a date's days, or a decimal's unscaled value. */
  public void setLong(int row, long value) {
    throw new UnsupportedOperationException();
  }

  /** A float or double. */
  public void setDouble(int row, double value) {
    throw new UnsupportedOperationException();
  }

  /** A string (bad UTF-8 is mended; char and varchar are cut to length) or binary. */
  public void setBytes(int row, byte[] bytes, int start, int length) {
    throw new UnsupportedOperationException();
  }

  public void setTimestamp(int row, long seconds, int nanos) {
    throw new UnsupportedOperationException();
  }

  /**
   * Makes the row a list or map of this length; gives the row of child(0) at which its elements
   * begin.
   */
  public int setLength(int row, int length) {
    throw new UnsupportedOperationException();
  }

  /** A struct's field, a list's elements, or a map's entries (a struct of key and value). */
  public VectorWriter child(int index) {
    throw new UnsupportedOperationException();
  }

  /** Writes a value of this vector's type from any inspector. */
  public void write(int row, @Nullable Object value, ObjectInspector inspector) {
    throw new UnsupportedOperationException();
  }
}
