package dev.skep.engine.loader.legacy;

import com.google.common.reflect.TypeToken;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory.ObjectInspectorOptions;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StandardStructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Inspects a class with {@code java.sql} dates among its fields, such as an old aggregate's state.
 * Hive 4 would take each of them for a struct.
 */
public final class SqlFields extends StandardStructObjectInspector {
  private final Class<?> holder;
  private final transient List<Field> members;

  private SqlFields(Class<?> holder, List<Field> members) {
    super(
        members.stream().map(Field::getName).toList(),
        members.stream().map(field -> inspectorOf(field.getGenericType())).toList());
    this.holder = holder;
    this.members = members;
    members.forEach(field -> field.setAccessible(true));
  }

  /** Hive's inspector of a Java type, unless there are such dates within it. */
  public static ObjectInspector inspectorOf(Type type) {
    if (!holdsSqlDates(type, new HashSet<>())) {
      return ObjectInspectorFactory.getReflectionObjectInspector(type, ObjectInspectorOptions.JAVA);
    }
    Class<?> raw = TypeToken.of(type).getRawType();
    if (java.util.Date.class.isAssignableFrom(raw)) {
      return LegacyInspectors.making(raw);
    }
    List<Type> parts = parts(type);
    if (List.class.isAssignableFrom(raw)) {
      return ObjectInspectorFactory.getStandardListObjectInspector(inspectorOf(parts.getFirst()));
    }
    if (Map.class.isAssignableFrom(raw)) {
      return ObjectInspectorFactory.getStandardMapObjectInspector(
          inspectorOf(parts.getFirst()), inspectorOf(parts.getLast()));
    }
    return new SqlFields(raw, List.of(ObjectInspectorUtils.getDeclaredNonStaticFields(raw)));
  }

  private static boolean holdsSqlDates(Type type, Set<Type> seen) {
    return type == java.sql.Date.class
        || type == java.sql.Timestamp.class
        || (seen.add(type) && parts(type).stream().anyMatch(part -> holdsSqlDates(part, seen)));
  }

  private static List<Type> parts(Type type) {
    if (type instanceof ParameterizedType generic) {
      return List.of(generic.getActualTypeArguments());
    }
    // The JDK's and the engine's classes have none.
    return type instanceof Class<?> plain
            && plain.getClassLoader() != null
            && !plain.getClassLoader().equals(SqlFields.class.getClassLoader())
        ? Arrays.stream(ObjectInspectorUtils.getDeclaredNonStaticFields(plain))
            .map(Field::getGenericType)
            .toList()
        : List.of();
  }

  @Override
  public @Nullable Object getStructFieldData(@Nullable Object data, StructField field) {
    try {
      return data == null ? null : members.get(field.getFieldID()).get(data);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public @Nullable List<@Nullable Object> getStructFieldsDataAsList(@Nullable Object data) {
    return data == null
        ? null
        : getAllStructFieldRefs().stream()
            .<@Nullable Object>map(field -> getStructFieldData(data, field))
            .toList();
  }

  @Override
  public Object create() {
    return ReflectionUtils.newInstance(holder, null);
  }

  @Override
  public Object setStructFieldData(Object struct, StructField field, @Nullable Object value) {
    try {
      members.get(field.getFieldID()).set(struct, value);
      return struct;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
