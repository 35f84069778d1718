package dev.skep.engine.function;

import dev.skep.engine.*;
import dev.skep.engine.duckdb.*;
import dev.skep.engine.plan.*;
import dev.skep.engine.script.*;
import dev.skep.protocol.function.*;
import java.util.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;

public final class Builtins {
  public Builtins() {}

  public void warmUp() {
    throw new UnsupportedOperationException();
  }

  public List<FunctionInfo> list() {
    throw new UnsupportedOperationException();
  }
}
