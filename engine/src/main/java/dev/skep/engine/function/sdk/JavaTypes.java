package dev.skep.engine.function.sdk;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Primitives;
import com.google.common.reflect.TypeToken;
import dev.skep.engine.plan.Types;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** The Hive types that stand for Java's own. */
public final class JavaTypes {
  private static final int MAX_DEPTH = 32;
  private static final Map<Class<?>, TypeInfo> SIMPLE =
      ImmutableMap.<Class<?>, TypeInfo>builder()
          .put(Boolean.class, TypeInfoFactory.booleanTypeInfo)
          .put(Byte.class, TypeInfoFactory.byteTypeInfo)
          .put(Short.class, TypeInfoFactory.shortTypeInfo)
          .put(Integer.class, TypeInfoFactory.intTypeInfo)
          .put(Long.class, TypeInfoFactory.longTypeInfo)
          .put(Float.class, TypeInfoFactory.floatTypeInfo)
          .put(Double.class, TypeInfoFactory.doubleTypeInfo)
          .put(String.class, TypeInfoFactory.stringTypeInfo)
          .put(byte[].class, TypeInfoFactory.binaryTypeInfo)
          .put(BigDecimal.class, TypeInfoFactory.decimalTypeInfo)
          .put(LocalDate.class, TypeInfoFactory.dateTypeInfo)
          .put(LocalDateTime.class, TypeInfoFactory.timestampTypeInfo)
          .buildOrThrow();

  private JavaTypes() {}

  /** Whether it takes an argument of any type. */
  static boolean isOpen(Type type) {
    return type == Object.class || type instanceof TypeVariable<?>;
  }

  public static Class<?> raw(Type type) {
    return TypeToken.of(type).getRawType();
  }

  /** What a type makes of a parameter of one of its supertypes, such as the element of a list. */
  public static Type argument(Type type, Class<?> generic, int position) {
    return generic.isAssignableFrom(raw(type))
        ? TypeToken.of(type).resolveType(generic.getTypeParameters()[position]).getType()
        : Object.class;
  }

  /** The components of a record, or else the public fields of a class. */
  static List<Field> fields(Class<?> type) {
    return Arrays.stream(type.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .filter(field -> type.isRecord() || Modifier.isPublic(field.getModifiers()))
        .toList();
  }

  static TypeInfo of(Type type) throws UDFArgumentException {
    return of(type, 0);
  }

  private static TypeInfo of(Type type, int depth) throws UDFArgumentException {
    Class<?> raw = Primitives.wrap(raw(type));
    if (SIMPLE.get(raw) instanceof TypeInfo simple) {
      return simple;
    }
    if (depth < MAX_DEPTH && List.class.isAssignableFrom(raw)) {
      return TypeInfoFactory.getListTypeInfo(of(argument(type, List.class, 0), depth + 1));
    }
    if (depth < MAX_DEPTH && Map.class.isAssignableFrom(raw)) {
      return TypeInfoFactory.getMapTypeInfo(
          of(argument(type, Map.class, 0), depth + 1), of(argument(type, Map.class, 1), depth + 1));
    }
    List<String> names = new ArrayList<>();
    List<TypeInfo> types = new ArrayList<>();
    for (Field field : depth < MAX_DEPTH ? fields(raw) : List.<Field>of()) {
      names.add(field.getName().toLowerCase(Locale.ROOT));
      types.add(of(field.getGenericType(), depth + 1));
    }
    if (names.isEmpty()) {
      throw new UDFArgumentException(
          "SQL has no type for %s. Use numbers, Boolean, String, byte[], LocalDate, LocalDateTime,"
                  .formatted(type.getTypeName())
              + " and lists, maps and records of them");
    }
    return TypeInfoFactory.getStructTypeInfo(names, types);
  }

  /** How far a value must be converted to fit, where less is better; negative if it cannot. */
  public static int cost(TypeInfo given, TypeInfo wanted) {
    if (given.equals(wanted)) {
      return 0;
    }
    if (Types.isVoid(given) || (Types.isPrimitive(given) && Types.isPrimitive(wanted))) {
      if (Types.category(given) == Types.category(wanted)) {
        return 0;
      }
      int rank = TypeInfoUtils.numericTypeList.indexOf(Types.category(wanted));
      boolean fits = Types.isVoid(given) || TypeInfoUtils.implicitConvertible(given, wanted);
      // Text prefers text to the numbers that it could be read as.
      return !fits
          ? -1
          : Types.isText(given) && Types.isText(wanted) ? 1 : 2 + (rank < 0 ? 0 : rank);
    }
    if (given instanceof ListTypeInfo from && wanted instanceof ListTypeInfo to) {
      return cost(from.getListElementTypeInfo(), to.getListElementTypeInfo());
    }
    if (given instanceof MapTypeInfo from && wanted instanceof MapTypeInfo to) {
      return cost(
          List.of(from.getMapKeyTypeInfo(), from.getMapValueTypeInfo()),
          List.of(to.getMapKeyTypeInfo(), to.getMapValueTypeInfo()));
    }
    return given instanceof StructTypeInfo from
            && wanted instanceof StructTypeInfo to
            && from.getAllStructFieldNames().equals(to.getAllStructFieldNames())
        ? cost(from.getAllStructFieldTypeInfos(), to.getAllStructFieldTypeInfos())
        : -1;
  }

  static int cost(List<TypeInfo> given, List<TypeInfo> wanted) {
    int total = 0;
    for (int i = 0; i < given.size(); i++) {
      int cost = cost(given.get(i), wanted.get(i));
      if (cost < 0) {
        return cost;
      }
      total += cost;
    }
    return total;
  }
}
