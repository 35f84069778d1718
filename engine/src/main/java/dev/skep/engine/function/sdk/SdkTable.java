package dev.skep.engine.function.sdk;

import dev.skep.engine.function.call.JavaTable;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.sdk.JavaValues.Conversion;
import dev.skep.engine.value.Value;
import java.lang.reflect.Type;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** Adapts a method with the SDK's {@code Table} annotation. */
public final class SdkTable extends JavaTable {
  private final SdkDefinition definition;

  public SdkTable(Origin origin, SdkDefinition definition) {
    super(origin, definition.name());
    this.definition = definition;
  }

  @Override
  public boolean mayForwardOnClose() {
    return false;
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) throws Exception {
    SdkCall call = new SdkCall(definition, arguments);
    Type element = definition.resultType(call.method());
    TypeInfo type = call.resultType(element);
    Conversion value = JavaValues.fromJava(type, element);
    TypeInfo rowType =
        type instanceof StructTypeInfo
            ? type
            : TypeInfoFactory.getStructTypeInfo(List.of("col"), List.of(type));
    return new Bound(
        call,
        running ? SdkScalar.target(origin, call.method()) : null,
        type instanceof StructTypeInfo
            ? value
            : each -> Collections.singletonList(value.apply(each)),
        (StructObjectInspector) TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(rowType));
  }

  private static final class Bound implements Instance {
    private final SdkCall call;
    private final @Nullable Object target;
    private final Conversion row;
    private final StructObjectInspector inspector;
    private Consumer<@Nullable Object> output = unwanted -> {};

    Bound(SdkCall call, @Nullable Object target, Conversion row, StructObjectInspector inspector) {
      this.call = call;
      this.target = target;
      this.row = row;
      this.inspector = inspector;
    }

    @Override
    public StructObjectInspector inspector() {
      return inspector;
    }

    @Override
    public void forwardTo(Consumer<@Nullable Object> output) {
      this.output = output;
    }

    @Override
    public void process() throws Throwable {
      Object rows = call.invocation().invoke(target);
      if (rows instanceof Stream<?> stream) {
        try (stream) {
          forward(stream.iterator());
        }
      } else if (rows != null) {
        forward(rows instanceof Iterable<?> all ? all.iterator() : (Iterator<?>) rows);
      }
    }

    private void forward(Iterator<?> rows) throws ReflectiveOperationException {
      while (rows.hasNext()) {
        Object each = rows.next();
        output.accept(
            each == null
                ? Collections.nCopies(inspector.getAllStructFieldRefs().size(), null)
                : row.apply(each));
      }
    }

    @Override
    public void close() {}
  }
}
