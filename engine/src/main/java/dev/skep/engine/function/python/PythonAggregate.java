package dev.skep.engine.function.python;

import dev.skep.engine.function.call.JavaAggregate;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.LongWritable;
import org.jspecify.annotations.Nullable;

/**
 * Adapts a Python class with {@code add}, {@code merge} and {@code result}. A buffer is the number
 * of an object in the interpreter, and a partial result is that object pickled.
 */
final class PythonAggregate extends JavaAggregate {
  private static final int BATCH_ROWS = 2048;
  private static final long NO_GROUP = -1;

  private final PythonCode code;

  PythonAggregate(Origin origin, PythonCode code) {
    super(origin, origin.name());
    this.code = code;
  }

  @Override
  public boolean endsBufferWithResult() {
    return true;
  }

  @Override
  public Instance instantiate(Arguments call, Mode mode, Value[] inputs, boolean running) {
    return new Bound(
        mode,
        mode == Mode.FINAL
            ? new Value[] {
              Values.convert(inputs[0], Values.writableInspector(TypeInfoFactory.binaryTypeInfo))
            }
            : code.declaration().fit(name(), inputs));
  }

  private final class Bound implements Instance {
    private final LongWritable group = new LongWritable();
    private final Mode mode;
    private final TypeInfo type;
    private final PythonSite site;
    private long groups;

    Bound(Mode mode, Value[] inputs) {
      this.mode = mode;
      type = mode == Mode.PARTIAL1 ? TypeInfoFactory.binaryTypeInfo : code.declaration().result();
      site = PythonSite.numbered(code, group, inputs);
    }

    @Override
    public ObjectInspector inspector() {
      return Values.writableInspector(type);
    }

    @Override
    public Object newBuffer() {
      return groups++;
    }

    @Override
    public void add(Object buffer) throws IOException {
      group.set((Long) buffer);
      if (site.add() && site.rows() == BATCH_ROWS) {
        var _ = fold(NO_GROUP, List.of());
      }
    }

    @Override
    public @Nullable Object result(Object buffer) throws IOException {
      return fold((Long) buffer, List.of(type))[0][0];
    }

    private @Nullable Object[][] fold(long ended, List<TypeInfo> results) throws IOException {
      return site.send(
          "fold",
          Map.of("merges", mode == Mode.FINAL, "partial", mode == Mode.PARTIAL1, "ends", ended),
          results);
    }
  }
}
