package dev.skep.engine.plan;

import dev.skep.model.Type;
import java.util.Locale;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.PrimitiveGrouping;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Sorts Hive's types into families. */
public final class Types {
  private Types() {}

  /** Hive's object for a type of the shared model. A plan names all fields in lower case. */
  public static TypeInfo of(Type type) {
    return TypeInfoUtils.getTypeInfoFromTypeString(type.name().toLowerCase(Locale.ROOT));
  }

  /** UNKNOWN for a nested type. */
  public static PrimitiveCategory category(TypeInfo type) {
    return type instanceof PrimitiveTypeInfo primitive
        ? primitive.getPrimitiveCategory()
        : PrimitiveCategory.UNKNOWN;
  }

  public static boolean isPrimitive(TypeInfo type) {
    return type instanceof PrimitiveTypeInfo;
  }

  public static boolean isVoid(TypeInfo type) {
    return category(type) == PrimitiveCategory.VOID;
  }

  public static boolean isNumeric(TypeInfo type) {
    return family(type) == PrimitiveGrouping.NUMERIC_GROUP;
  }

  /** String, varchar or char. */
  public static boolean isText(TypeInfo type) {
    return family(type) == PrimitiveGrouping.STRING_GROUP;
  }

  public static boolean isIntegral(TypeInfo type) {
    return bits(type) > 0;
  }

  /** Float or double. */
  public static boolean isApproximate(TypeInfo type) {
    return category(type) == PrimitiveCategory.FLOAT || category(type) == PrimitiveCategory.DOUBLE;
  }

  /** The width of a whole-number type, and 0 for any other. */
  public static int bits(TypeInfo type) {
    return switch (category(type)) {
      case BYTE -> Byte.SIZE;
      case SHORT -> Short.SIZE;
      case INT -> Integer.SIZE;
      case LONG -> Long.SIZE;
      default -> 0;
    };
  }

  private static PrimitiveGrouping family(TypeInfo type) {
    return PrimitiveObjectInspectorUtils.getPrimitiveGrouping(category(type));
  }
}
