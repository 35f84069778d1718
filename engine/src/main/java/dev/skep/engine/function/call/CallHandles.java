package dev.skep.engine.function.call;

import static java.lang.invoke.MethodType.methodType;

import com.google.common.primitives.Primitives;
import dev.skep.engine.value.Value;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;

/** Builds one method handle that fetches a method's arguments, calls it and stores its result. */
public final class CallHandles {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final Map<Class<?>, Class<?>> WRITABLES =
      Map.of(
          boolean.class, BooleanWritable.class,
          byte.class, ByteWritable.class,
          short.class, ShortWritable.class,
          int.class, IntWritable.class,
          long.class, LongWritable.class,
          float.class, FloatWritable.class,
          double.class, DoubleWritable.class);

  /** The holder and the target, which stand before the parameters. */
  private static final int LEADING = 2;

  private CallHandles() {}

  /** Whether the type is a primitive that travels in a writable. */
  public static boolean isHeld(Class<?> type) {
    return WRITABLES.containsKey(type);
  }

  public static Class<?> writableOf(Class<?> primitiveOrBox) {
    return Objects.requireNonNull(WRITABLES.get(Primitives.unwrap(primitiveOrBox)));
  }

  /**
   * A handle of type {@code (Object holder, Object target, Value[] parameters) -> Object}. A
   * primitive result is stored in the holder, which is then returned.
   *
   * @param nodes the class of each parameter's node
   * @param required the parameters at which a NULL skips the call, and is its result
   */
  static MethodHandle of(Method method, List<Class<?>> nodes, BitSet required)
      throws ReflectiveOperationException {
    method.setAccessible(true);
    MethodHandle call = LOOKUP.unreflect(method).asFixedArity();
    if (Modifier.isStatic(method.getModifiers())) {
      call = MethodHandles.dropArguments(call, 0, Object.class);
    }
    Class<?> result = method.getReturnType();
    call =
        isHeld(result)
            ? MethodHandles.collectArguments(holding(result), 1, call)
            : MethodHandles.dropArguments(call, 0, Object.class);
    Class<?>[] parameters = method.getParameterTypes();
    MethodHandle[] fetchers = new MethodHandle[parameters.length];
    for (int i = 0; i < parameters.length; i++) {
      fetchers[i] = fetcher(nodes.get(i));
      if (isHeld(Primitives.unwrap(parameters[i]))) {
        call = MethodHandles.filterArguments(call, LEADING + i, unwrapping(parameters[i]));
      }
    }
    call = call.asType(call.type().generic());
    for (int i : required.stream().toArray()) {
      MethodHandle isNull =
          MethodHandles.dropArguments(
              isNull(), 0, call.type().parameterList().subList(0, LEADING + i));
      call = MethodHandles.guardWithTest(isNull, MethodHandles.empty(call.type()), call);
    }
    return MethodHandles.filterArguments(call, LEADING, fetchers)
        .asSpreader(Value[].class, fetchers.length);
  }

  /** {@code (Value) -> Object}. The cast to the node's own class lets its code be inlined. */
  private static MethodHandle fetcher(Class<?> node) throws ReflectiveOperationException {
    return LOOKUP
        .findVirtual(Value.class, "get", methodType(Object.class))
        .asType(methodType(Object.class, node))
        .asType(methodType(Object.class, Value.class));
  }

  private static MethodHandle isNull() throws ReflectiveOperationException {
    return LOOKUP.findStatic(Objects.class, "isNull", methodType(boolean.class, Object.class));
  }

  /** {@code (Object writable) -> primitive or box}. */
  private static MethodHandle unwrapping(Class<?> parameter) throws ReflectiveOperationException {
    Class<?> primitive = Primitives.unwrap(parameter);
    MethodHandle present =
        LOOKUP
            .findVirtual(writableOf(parameter), "get", methodType(primitive))
            .asType(methodType(primitive, Object.class));
    if (!parameter.isPrimitive()) {
      // The JIT can undo this boxing, but not that of asType.
      present =
          MethodHandles.filterReturnValue(
              present, LOOKUP.findStatic(parameter, "valueOf", methodType(parameter, primitive)));
    }
    MethodHandle absent =
        parameter.isPrimitive()
            ? LOOKUP
                .findStatic(CallHandles.class, "refuseNull", methodType(Object.class, Class.class))
                .bindTo(parameter)
                .asType(methodType(parameter))
            : MethodHandles.zero(parameter);
    return MethodHandles.guardWithTest(
        isNull(), MethodHandles.dropArguments(absent, 0, Object.class), present);
  }

  /** {@code (writable, primitive) -> writable}. */
  private static MethodHandle holding(Class<?> primitive) throws ReflectiveOperationException {
    Class<?> writable = writableOf(primitive);
    return MethodHandles.foldArguments(
        MethodHandles.dropArguments(MethodHandles.identity(writable), 1, primitive),
        LOOKUP.findVirtual(writable, "set", methodType(void.class, primitive)));
  }

  static Object refuseNull(Class<?> parameter) {
    throw new IllegalArgumentException(
        "NULL was passed for a parameter of type %s; declare it as %s to accept NULL"
            .formatted(parameter, Primitives.wrap(parameter).getSimpleName()));
  }
}
