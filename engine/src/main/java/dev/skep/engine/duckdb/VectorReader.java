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

public final class VectorReader {
  public boolean isNull(int row) {
    throw new UnsupportedOperationException();
  }

  /** Any integer type, a date's days, or the unscaled value of a decimal of up to 18 digits. */
  public long getLong(int row) {
    throw new UnsupportedOperationException();
  }

  /** The standard writable object, reused by the next call. */
  public @Nullable Object read(int row) {
    throw new UnsupportedOperationException();
  }

  public ObjectInspector inspector() {
    throw new UnsupportedOperationException();
  }
}
