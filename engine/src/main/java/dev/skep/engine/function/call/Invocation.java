package dev.skep.engine.function.call;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plain Java method, bound to the nodes that give its arguments. */
public abstract class Invocation {
  private static final int MAX_SHAPES_PER_CLASS = 256;

  /** Kept with the method's class, so that they stay compiled for as long as it lives. */
  private static final ClassValue<Cache<Shape, Linked>> LINKED =
      new ClassValue<>() {
        @Override
        protected Cache<Shape, Linked> computeValue(Class<?> type) {
          return CacheBuilder.newBuilder().maximumSize(MAX_SHAPES_PER_CLASS).build();
        }
      };

  private record Shape(Method method, List<Class<?>> nodes, BitSet required) {}

  private record Linked(MethodHandle handle, @Nullable Constructor<?> copy) {}

  /** Calls the method on the current row. A primitive result comes in a reused writable. */
  public abstract @Nullable Object invoke(@Nullable Object target) throws Throwable;

  /**
   * @param required the parameters at which a NULL skips the call, and is its result
   */
  public static Invocation of(Method method, Value[] parameters, BitSet required)
      throws ReflectiveOperationException {
    List<Class<?>> nodes = Arrays.stream(parameters).<Class<?>>map(Object::getClass).toList();
    Shape shape = new Shape(method, nodes, required);
    Cache<Shape, Linked> known = LINKED.get(method.getDeclaringClass());
    Linked linked = known.getIfPresent(shape);
    if (linked == null) {
      MethodHandle handle = CallHandles.of(method, nodes, required);
      boolean varies = Specialized.anyVaries(parameters);
      linked = new Linked(handle, varies ? Specialized.copy(Bound.class, handle) : null);
      known.put(shape, linked);
    }
    Class<?> result = method.getReturnType();
    Object holder =
        CallHandles.isHeld(result)
            ? CallHandles.writableOf(result).getConstructor().newInstance()
            : null;
    return linked.copy() instanceof Constructor<?> copy
        ? Specialized.construct(Invocation.class, copy, linked.handle(), holder, parameters)
        : new Bound(linked.handle(), holder, parameters);
  }

  static final class Bound extends Invocation {
    /** Only a constant handle is inlined into its caller. */
    private static final @Nullable MethodHandle CONSTANT =
        Specialized.constant(MethodHandles.lookup());

    private final MethodHandle handle;
    private final @Nullable Object holder;
    private final Value[] parameters;

    Bound(MethodHandle handle, @Nullable Object holder, Value[] parameters) {
      this.handle = handle;
      this.holder = holder;
      this.parameters = parameters;
    }

    @Override
    public @Nullable Object invoke(@Nullable Object target) throws Throwable {
      return (Object)
          (CONSTANT != null ? CONSTANT : handle).invokeExact(holder, target, parameters);
    }
  }
}
