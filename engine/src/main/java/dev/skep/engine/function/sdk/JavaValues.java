package dev.skep.engine.function.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Decimals;
import dev.skep.engine.value.Values;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Converts between Hive's objects and Java's own types. */
final class JavaValues {
  private JavaValues() {}

  /** A conversion of values that are not null. */
  interface Conversion {
    @Nullable Object apply(Object value) throws ReflectiveOperationException;

    default @Nullable Object applyOrNull(@Nullable Object value)
        throws ReflectiveOperationException {
      return value == null ? null : apply(value);
    }
  }

  /** From the standard writable of the type to a new Java object, which the function may keep. */
  static Conversion toJava(TypeInfo type, Type target) throws ReflectiveOperationException {
    if (type instanceof ListTypeInfo list) {
      return eachElement(
          toJava(list.getListElementTypeInfo(), JavaTypes.argument(target, List.class, 0)));
    }
    if (type instanceof MapTypeInfo map) {
      return eachEntry(
          toJava(map.getMapKeyTypeInfo(), JavaTypes.argument(target, Map.class, 0)),
          toJava(map.getMapValueTypeInfo(), JavaTypes.argument(target, Map.class, 1)));
    }
    if (type instanceof StructTypeInfo struct) {
      return toRecord(struct, target);
    }
    if (!(Values.writableInspector(type) instanceof PrimitiveObjectInspector inspector)) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, type + " as an argument of this kind of function");
    }
    return switch (inspector.getPrimitiveCategory()) {
      case STRING ->
          value -> new String(((Text) value).getBytes(), 0, ((Text) value).getLength(), UTF_8);
      case CHAR, VARCHAR -> value -> PrimitiveObjectInspectorUtils.getString(value, inspector);
      case DECIMAL -> value -> ((HiveDecimalWritable) value).getHiveDecimal().bigDecimalValue();
      case DATE -> value -> LocalDate.ofEpochDay(((DateWritableV2) value).getDays());
      case TIMESTAMP ->
          value -> {
            TimestampWritableV2 time = (TimestampWritableV2) value;
            return LocalDateTime.ofEpochSecond(time.getSeconds(), time.getNanos(), ZoneOffset.UTC);
          };
      default -> inspector::getPrimitiveJavaObject;
    };
  }

  /** From a Java object to the standard Java object of the type. */
  static Conversion fromJava(TypeInfo type, Type source) {
    if (type instanceof ListTypeInfo list) {
      return eachElement(
          fromJava(list.getListElementTypeInfo(), JavaTypes.argument(source, List.class, 0)));
    }
    if (type instanceof MapTypeInfo map) {
      return eachEntry(
          fromJava(map.getMapKeyTypeInfo(), JavaTypes.argument(source, Map.class, 0)),
          fromJava(map.getMapValueTypeInfo(), JavaTypes.argument(source, Map.class, 1)));
    }
    if (type instanceof StructTypeInfo struct) {
      return fromRecord(struct, source);
    }
    return switch (Types.category(type)) {
      case CHAR -> value -> new HiveChar((String) value, ((CharTypeInfo) type).getLength());
      case VARCHAR ->
          value -> new HiveVarchar((String) value, ((VarcharTypeInfo) type).getLength());
      case DECIMAL -> value -> Decimals.result(value, (DecimalTypeInfo) type);
      case DATE -> value -> Date.ofEpochDay(Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIMESTAMP ->
          value -> {
            LocalDateTime time = (LocalDateTime) value;
            return Timestamp.ofEpochSecond(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
          };
      default -> value -> value;
    };
  }

  private static Conversion eachElement(Conversion element) {
    return value -> {
      List<@Nullable Object> list = new ArrayList<>();
      for (Object each : (List<?>) value) {
        list.add(element.applyOrNull(each));
      }
      return list;
    };
  }

  private static Conversion eachEntry(Conversion key, Conversion item) {
    return value -> {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (Map.Entry<?, ?> each : ((Map<?, ?>) value).entrySet()) {
        map.put(key.applyOrNull(each.getKey()), item.applyOrNull(each.getValue()));
      }
      return map;
    };
  }

  private static Conversion eachField(List<Conversion> fields) {
    return value -> {
      List<@Nullable Object> list = new ArrayList<>(fields.size());
      for (Object each : (List<?>) value) {
        list.add(fields.get(list.size()).applyOrNull(each));
      }
      return list;
    };
  }

  /** Where any type is taken, a struct is the list of its fields. */
  private static Conversion toRecord(StructTypeInfo struct, Type target)
      throws ReflectiveOperationException {
    Class<?> type = JavaTypes.raw(target);
    List<Field> fields = accessibleFields(target);
    List<Conversion> conversions = new ArrayList<>();
    for (TypeInfo each : struct.getAllStructFieldTypeInfos()) {
      conversions.add(toJava(each, fieldType(fields, conversions.size())));
    }
    Conversion parts = eachField(conversions);
    if (fields.isEmpty()) {
      return parts;
    }
    // Final fields, such as a record's, can be set only by a constructor.
    boolean sealed = fields.stream().anyMatch(field -> Modifier.isFinal(field.getModifiers()));
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            sealed
                ? fields.stream().map(Field::getType).toArray(Class<?>[]::new)
                : new Class<?>[0]);
    constructor.setAccessible(true);
    return value -> {
      Object[] values = ((List<?>) Objects.requireNonNull(parts.apply(value))).toArray();
      if (sealed) {
        return constructor.newInstance(values);
      }
      Object made = constructor.newInstance();
      for (int i = 0; i < values.length; i++) {
        fields.get(i).set(made, values[i]);
      }
      return made;
    };
  }

  private static Conversion fromRecord(StructTypeInfo struct, Type source) {
    List<Field> fields = accessibleFields(source);
    List<Conversion> conversions = new ArrayList<>();
    for (TypeInfo each : struct.getAllStructFieldTypeInfos()) {
      conversions.add(fromJava(each, fieldType(fields, conversions.size())));
    }
    if (fields.isEmpty()) {
      return eachField(conversions);
    }
    return value -> {
      List<@Nullable Object> list = new ArrayList<>(fields.size());
      for (int i = 0; i < fields.size(); i++) {
        list.add(conversions.get(i).applyOrNull(fields.get(i).get(value)));
      }
      return list;
    };
  }

  private static List<Field> accessibleFields(Type type) {
    List<Field> fields = JavaTypes.isOpen(type) ? List.of() : JavaTypes.fields(JavaTypes.raw(type));
    fields.forEach(field -> field.setAccessible(true));
    return fields;
  }

  private static Type fieldType(List<Field> fields, int position) {
    return fields.isEmpty() ? Object.class : fields.get(position).getGenericType();
  }
}
