package dev.skep.engine.function.call;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.jspecify.annotations.Nullable;

/** A function's class as one statement uses it: what the adapters of all kinds have in common. */
public record Origin(
    String name, Class<?> type, boolean isUserCode, Boundary boundary, Instances instances) {

  public <T> T newInstance(Class<T> kind) throws ReflectiveOperationException {
    T instance = kind.cast(constructorOf(type).newInstance());
    if (!isUserCode) {
      GuardedXPath.install(instance);
    }
    return instance;
  }

  public static <T> Constructor<T> constructorOf(Class<T> type) throws NoSuchMethodException {
    Constructor<T> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor;
  }

  /**
   * Calls an instance's {@code configure}, if it has its own. Built-ins read the same settings from
   * the session, which spares copying them.
   */
  public void configure(Object instance, Class<?> base, Consumer<MapredContext> configure)
      throws NoSuchMethodException {
    if (isUserCode
        && instance.getClass().getMethod("configure", MapredContext.class).getDeclaringClass()
            != base) {
      configure.accept(MapredContext.get());
    }
  }

  public void require(String @Nullable [] jars, String @Nullable [] files) {
    if (jars != null || files != null) {
      instances.require(listOf(jars), listOf(files));
    }
  }

  public void closeLater(Boundary.Action close) {
    Boundary inItsTask = boundary.in(MapredContext.get());
    instances.own(() -> inItsTask.run(close));
  }

  private static List<String> listOf(String @Nullable [] names) {
    return names == null ? List.of() : Arrays.asList(names);
  }
}
