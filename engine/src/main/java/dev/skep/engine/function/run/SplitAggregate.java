package dev.skep.engine.function.run;

import dev.skep.engine.function.call.JavaAggregate;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.call.Partials;
import dev.skep.engine.function.sdk.SdkAggregate;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BytesWritable;
import org.jspecify.annotations.Nullable;

/**
 * One half of an aggregate whose partial results cross a shuffle. The first half gives a group's
 * partial results as an array of binaries, and the second merges such arrays into the result.
 */
public final class SplitAggregate extends JavaAggregate implements AggregateFunction {
  public static final TypeInfo PIECES =
      TypeInfoFactory.getListTypeInfo(TypeInfoFactory.binaryTypeInfo);

  /**
   * @param call how the whole aggregate is called
   */
  public record Half(AggregateFunction whole, Arguments call, boolean first) {}

  private final Half half;
  private final JavaAggregate whole;

  public SplitAggregate(Half half) {
    // Not the function's own class, which the engine might know how to compute whole.
    super(
        new Origin(
            half.whole().name(),
            SplitAggregate.class,
            half.whole().isUserCode(),
            origin(half).boundary(),
            origin(half).instances()),
        half);
    this.half = half;
    this.whole = (JavaAggregate) half.whole();
  }

  /** Whether the call has partial results that can be written as bytes. */
  public static boolean isPossible(AggregateFunction function, Arguments call) {
    return !call.distinct()
        && !((JavaAggregate) function).runsComplete(call)
        && (!(function instanceof SdkAggregate)
            || Serializable.class.isAssignableFrom(function.implementation()));
  }

  public Half half() {
    return half;
  }

  private static Origin origin(Half half) {
    return ((JavaAggregate) half.whole()).origin;
  }

  @Override
  public Instance instantiate(Arguments call, Mode mode, Value[] inputs, boolean running)
      throws Exception {
    if (mode == Mode.PARTIAL1) {
      return half.first()
          ? start(inputs, running)
          : new Gather(inputs[0], Partials.AS_THEY_ARE, this::uncount);
    }
    return half.first()
        ? new Gather(
            inputs[0],
            TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(PIECES),
            () -> {})
        : finish(inputs[0], running);
  }

  private Instance start(Value[] inputs, boolean running) throws Exception {
    Instance inner = whole.instantiate(half.call(), Mode.PARTIAL1, inputs, running);
    Partials partials = new Partials(inner.inspector());
    return new Instance() {
      @Override
      public ObjectInspector inspector() {
        return Partials.AS_THEY_ARE;
      }

      @Override
      public Object newBuffer() throws Throwable {
        return inner.newBuffer();
      }

      @Override
      public void add(Object buffer) throws Throwable {
        inner.add(buffer);
      }

      @Override
      public Object result(Object buffer) throws Throwable {
        return List.of(new BytesWritable(toBytes(partials.pack(inner.result(buffer)))));
      }
    };
  }

  private Instance finish(Value pieces, boolean running) throws Exception {
    Value[] arguments = Values.placeholders(half.call().values());
    Partials partials =
        new Partials(whole.instantiate(half.call(), Mode.PARTIAL1, arguments, false).inspector());
    Instance inner =
        whole.instantiate(half.call(), Mode.FINAL, new Value[] {partials.current()}, running);
    return new Instance() {
      @Override
      public ObjectInspector inspector() {
        return inner.inspector();
      }

      @Override
      public Object newBuffer() throws Throwable {
        return inner.newBuffer();
      }

      @Override
      public void add(Object buffer) throws Throwable {
        for (Object piece : (List<?>) Objects.requireNonNull(pieces.get())) {
          partials.unpack(fromBytes(((BytesWritable) piece).copyBytes()));
          inner.add(buffer);
        }
      }

      @Override
      public @Nullable Object result(Object buffer) throws Throwable {
        return inner.result(buffer);
      }
    };
  }

  /** The function's profile counts the rows that it is given, and a partial result is none. */
  private void uncount() {
    origin.boundary().count(-1, 0);
  }

  /** Joins lists of partial results, without looking into them. */
  private record Gather(Value pieces, ObjectInspector inspector, Runnable onAdd)
      implements Instance {
    @Override
    public Object newBuffer() {
      return new ArrayList<Object>();
    }

    @Override
    @SuppressWarnings("unchecked")
    public void add(Object buffer) {
      onAdd.run();
      ((List<Object>) buffer).addAll((List<?>) Objects.requireNonNull(pieces.get()));
    }

    @Override
    public Object result(Object buffer) {
      return buffer;
    }
  }

  /** Only the SDK's states are not bytes already. */
  private byte[] toBytes(Object piece) throws IOException {
    if (!(whole instanceof SdkAggregate)) {
      return (byte[]) piece;
    }
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(piece);
    }
    return bytes.toByteArray();
  }

  private Object fromBytes(byte[] bytes) throws IOException, ClassNotFoundException {
    if (!(whole instanceof SdkAggregate)) {
      return bytes;
    }
    try (var in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
            return Class.forName(type.getName(), false, whole.implementation().getClassLoader());
          }
        }) {
      return in.readObject();
    }
  }
}
