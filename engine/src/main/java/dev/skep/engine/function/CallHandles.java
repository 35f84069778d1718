package dev.skep.engine.function;

import static java.lang.invoke.MethodType.methodType;

import com.google.common.primitives.Primitives;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;

/**
 * Builds one method handle that fetches a method's arguments, calls it and stores its result. The
 * JVM compiles a hot handle as a whole, with the method inlined, so handles are kept for as long as
 * the method's class lives.
 */
final class CallHandles {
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
  private static final ClassValue<Map<Shape, MethodHandle>> HANDLES =
      new ClassValue<>() {
        @Override
        protected Map<Shape, MethodHandle> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private CallHandles() {}

  private record Shape(Method method, List<Class<?>> nodes) {}

  /** Whether the type is a primitive that travels in a writable. */
  static boolean isHeld(Class<?> type) {
    return WRITABLES.containsKey(type);
  }

  static Class<?> writableOf(Class<?> primitiveOrBox) {
    return Objects.requireNonNull(WRITABLES.get(Primitives.unwrap(primitiveOrBox)));
  }

  /**
   * A handle of type {@code (Object holder, Object target, Value[] parameters) -> Object}. A
   * primitive result is stored in the holder, which is then returned.
   */
  static MethodHandle of(Method method, Value[] parameters) throws ReflectiveOperationException {
    Shape shape =
        new Shape(method, Arrays.stream(parameters).<Class<?>>map(Object::getClass).toList());
    Map<Shape, MethodHandle> known = HANDLES.get(method.getDeclaringClass());
    MethodHandle handle = known.get(shape);
    if (handle == null) {
      handle = build(method, shape.nodes());
      known.put(shape, handle);
    }
    return handle;
  }

  private static MethodHandle build(Method method, List<Class<?>> nodes)
      throws ReflectiveOperationException {
    method.setAccessible(true);
    MethodHandle call = LOOKUP.unreflect(method).asFixedArity();
    if (Modifier.isStatic(method.getModifiers())) {
      call = MethodHandles.dropArguments(call, 0, Object.class);
    }
    MethodHandle[] fetchers = new MethodHandle[nodes.size()];
    for (int i = 0; i < fetchers.length; i++) {
      fetchers[i] = fetcher(nodes.get(i), method.getParameterTypes()[i]);
    }
    call =
        MethodHandles.filterArguments(call, 1, fetchers).asSpreader(Value[].class, fetchers.length);
    Class<?> result = method.getReturnType();
    call =
        isHeld(result)
            ? MethodHandles.collectArguments(holding(result), 1, call)
            : MethodHandles.dropArguments(call, 0, Object.class);
    return call.asType(methodType(Object.class, Object.class, Object.class, Value[].class));
  }

  /** {@code (Value) -> parameter}. The cast to the node's final class lets its code be inlined. */
  private static MethodHandle fetcher(Class<?> node, Class<?> parameter)
      throws ReflectiveOperationException {
    MethodHandle get =
        LOOKUP
            .findVirtual(Value.class, "get", methodType(Object.class))
            .asType(methodType(Object.class, node));
    if (isHeld(Primitives.unwrap(parameter))) {
      get = MethodHandles.filterReturnValue(get, unwrapping(parameter));
    }
    return get.asType(methodType(parameter, Value.class));
  }

  /** {@code (Object writable) -> primitive or box}. */
  private static MethodHandle unwrapping(Class<?> parameter) throws ReflectiveOperationException {
    MethodHandle present =
        LOOKUP
            .findVirtual(writableOf(parameter), "get", methodType(Primitives.unwrap(parameter)))
            .asType(methodType(parameter, Object.class));
    MethodHandle absent =
        parameter.isPrimitive()
            ? LOOKUP
                .findStatic(CallHandles.class, "refuseNull", methodType(Object.class, Class.class))
                .bindTo(parameter)
                .asType(methodType(parameter))
            : MethodHandles.zero(parameter);
    return MethodHandles.guardWithTest(
        LOOKUP.findStatic(Objects.class, "isNull", methodType(boolean.class, Object.class)),
        MethodHandles.dropArguments(absent, 0, Object.class),
        present);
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
