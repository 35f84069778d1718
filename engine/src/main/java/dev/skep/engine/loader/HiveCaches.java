package dev.skep.engine.loader;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hive.common.util.ReflectionUtil;

/** The static caches in Hive and Hadoop that would keep a closed loader's classes in memory. */
final class HiveCaches {
  private static final List<Class<?>> HOLDERS =
      List.of(ObjectInspectorFactory.class, ReflectionUtil.class, ReflectionUtils.class);

  private HiveCaches() {}

  /** A holder's caches refer to each other's values, so they are all cleared together. */
  static void forget(ClassLoader loader) {
    for (Class<?> holder : HOLDERS) {
      List<Map<?, ?>> caches = cachesOf(holder);
      if (caches.stream()
          .flatMap(cache -> cache.keySet().stream())
          .anyMatch(key -> key instanceof Class<?> type && loader.equals(type.getClassLoader()))) {
        caches.forEach(Map::clear);
      }
    }
  }

  private static List<Map<?, ?>> cachesOf(Class<?> holder) {
    List<Map<?, ?>> caches = new ArrayList<>();
    try {
      for (Field field : holder.getDeclaredFields()) {
        Class<?> type = field.getType();
        // Hive's are of its own relocated copy of Guava.
        boolean guava = type.getSimpleName().equals("Cache");
        if (Modifier.isStatic(field.getModifiers()) && (guava || type == Map.class)) {
          field.setAccessible(true);
          Object cache = field.get(null);
          caches.add((Map<?, ?>) (guava ? type.getMethod("asMap").invoke(cache) : cache));
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot reach the caches of " + holder, e);
    }
    return caches;
  }
}
