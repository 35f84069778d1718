package dev.skep.engine.function.python;

import dev.skep.engine.function.call.BatchScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Adapts a Python function of one row's values, or of whole columns. */
final class PythonScalar extends BatchScalar {
  private final PythonCode code;

  PythonScalar(Origin origin, PythonCode code) {
    super(origin, origin.name());
    this.code = code;
  }

  @Override
  public boolean isDeterministic() {
    return code.routine().deterministic();
  }

  @Override
  public boolean wantsLongBatches() {
    return Types.isNumeric(code.declaration().result())
        && code.declaration().parameterTypes().stream().allMatch(Types::isNumeric);
  }

  @Override
  public Batch instantiate(Value[] arguments, boolean running) {
    return new Bound(
        new PythonSite(code, List.of(code.declaration().fit(name(), arguments))),
        code.declaration().result());
  }

  private record Bound(PythonSite site, TypeInfo type) implements Batch {
    @Override
    public ObjectInspector inspector() {
      return Values.writableInspector(type);
    }

    @Override
    public boolean add() throws IOException {
      return site.add();
    }

    @Override
    public void clear() {
      site.drainTo(new ArrayList<>());
    }

    @Override
    public @Nullable Object[] call() throws IOException {
      return site.send("call", Map.of(), List.of(type))[0];
    }
  }
}
