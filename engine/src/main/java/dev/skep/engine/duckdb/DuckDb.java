package dev.skep.engine.duckdb;

import dev.skep.engine.*;
import dev.skep.engine.function.*;
import dev.skep.engine.plan.*;
import dev.skep.engine.script.*;
import dev.skep.protocol.function.*;
import java.util.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;

public final class DuckDb implements AutoCloseable {
  /** Reads the worker's skep.engine.* and skep.cache system properties. */
  public static DuckDb open() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {
    throw new UnsupportedOperationException();
  }
}
