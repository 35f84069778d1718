package dev.skep.engine.function;

import dev.skep.engine.*;
import dev.skep.engine.duckdb.*;
import dev.skep.engine.plan.*;
import dev.skep.engine.script.*;
import dev.skep.protocol.function.*;
import java.util.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;
import org.jspecify.annotations.Nullable;

public final class Functions {
  /** Also gives this thread Hive's SessionState for the statement. */
  public Functions(
      Builtins builtins, StatementContext context, dev.skep.engine.loader.StatementCode code) {
    throw new UnsupportedOperationException();
  }

  public Optional<Function> find(@Nullable String database, String name) {
    throw new UnsupportedOperationException();
  }

  /** One of Hive's built-ins or operators, whatever the session hides. */
  public Function builtin(String name) {
    throw new UnsupportedOperationException();
  }

  /** Adapts one of the engine's own classes, of any of Hive's kinds. */
  public Function internal(String name, Class<?> implementation) {
    throw new UnsupportedOperationException();
  }

  /** The same, for a GenericUDF that needs constructor arguments. */
  public ScalarFunction internal(
      String name,
      java.util.function.Supplier<org.apache.hadoop.hive.ql.udf.generic.GenericUDF> factory) {
    throw new UnsupportedOperationException();
  }

  public ScalarFunction cast(TypeInfo target) {
    throw new UnsupportedOperationException();
  }

  /** Throws FUNCTION_FAILED if a call throws. */
  public Expr.Literal evaluate(Expr constantTree) {
    throw new UnsupportedOperationException();
  }

  public FunctionInfo inspect(FunctionDefinition definition) {
    throw new UnsupportedOperationException();
  }

  /** For other code that may be a user's, such as a SerDe. */
  public Boundary boundary(String name, Class<?> implementation) {
    throw new UnsupportedOperationException();
  }
}
