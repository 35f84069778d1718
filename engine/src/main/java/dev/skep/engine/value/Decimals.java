package dev.skep.engine.value;

import java.math.BigDecimal;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.JavaHiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.WritableHiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/**
 * Decimals on their way into and out of Java methods. Hive forces both into decimal(38,18), so that
 * a longer number becomes NULL and a finer one is rounded, even in its own casts.
 */
public final class Decimals {
  private static final ObjectInspector ANY_JAVA =
      new JavaHiveDecimalObjectInspector(TypeInfoFactory.decimalTypeInfo) {
        @Override
        public @Nullable Object set(Object old, @Nullable HiveDecimal value) {
          return value;
        }
      };
  private static final ObjectInspector ANY_WRITABLE =
      new WritableHiveDecimalObjectInspector(TypeInfoFactory.decimalTypeInfo) {
        @Override
        public @Nullable Object set(Object holder, @Nullable HiveDecimal value) {
          if (value == null) {
            return null;
          }
          ((HiveDecimalWritable) holder).set(value);
          return holder;
        }
      };

  private Decimals() {}

  /** A parameter's inspector, through which Hive's converters keep every digit. */
  public static ObjectInspector unbounded(ObjectInspector parameter) {
    return Values.replaceLeaves(
        parameter,
        leaf ->
            leaf instanceof JavaHiveDecimalObjectInspector
                ? ANY_JAVA
                : leaf instanceof WritableHiveDecimalObjectInspector ? ANY_WRITABLE : leaf);
  }

  /**
   * A function's result, rounded to its type. Throws if it has too many digits before the point.
   */
  public static HiveDecimal result(Object number, DecimalTypeInfo type) {
    HiveDecimal value =
        switch (number) {
          case BigDecimal big -> HiveDecimal.create(big);
          case HiveDecimalWritable writable -> writable.getHiveDecimal();
          default -> (HiveDecimal) number;
        };
    HiveDecimal fitted = HiveDecimal.enforcePrecisionScale(value, type.precision(), type.scale());
    if (fitted == null) {
      throw new ArithmeticException(
          "the result %s does not fit its type, %s".formatted(number, type));
    }
    return fitted;
  }
}
