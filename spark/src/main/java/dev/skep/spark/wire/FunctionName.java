package dev.skep.spark.wire;

import dev.skep.engine.function.Functions;
import dev.skep.engine.function.run.SplitAggregate;
import dev.skep.engine.plan.Function;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** How an executor finds the function that the driver has bound. */
public sealed interface FunctionName {
  Function resolve(Functions functions);

  /** As a statement would name it. */
  record Found(@Nullable String database, String name) implements FunctionName {
    @Override
    public Function resolve(Functions functions) {
      return functions.find(database, name).orElseThrow();
    }
  }

  record Internal(String name, Class<?> implementation) implements FunctionName {
    @Override
    public Function resolve(Functions functions) {
      return functions.internal(name, implementation);
    }
  }

  record Cast(TypeInfo target) implements FunctionName {
    @Override
    public Function resolve(Functions functions) {
      return functions.cast(target);
    }
  }

  record Split(SplitAggregate.Half half) implements FunctionName {
    @Override
    public Function resolve(Functions functions) {
      return new SplitAggregate(half);
    }
  }
}
