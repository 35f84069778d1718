package dev.skep.engine.builtin;

import dev.skep.engine.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Divides decimals whose digits fit a long. Hive rounds twice, first to 38 digits; with operands
 * this short, that never changes the second rounding.
 */
final class DivisionShortcut implements Shortcut {
  private static final int LONG_DIGITS = 18;

  private final DecimalTypeInfo type;
  private final HiveDecimalWritable result = new HiveDecimalWritable();
  private final HiveDecimalWritable fraction = new HiveDecimalWritable();

  private DivisionShortcut(DecimalTypeInfo type) {
    this.type = type;
  }

  static @Nullable Shortcut of(Site call) {
    return call.result() instanceof DecimalTypeInfo type
            && type.scale() <= LONG_DIGITS
            && call.all(DecimalTypeInfo.class::isInstance)
        ? new DivisionShortcut(type)
        : null;
  }

  @Override
  public @Nullable Object apply(Value[] arguments) {
    if (!(arguments[0].get() instanceof HiveDecimalWritable left
        && left.isSet()
        && arguments[1].get() instanceof HiveDecimalWritable right
        && right.isSet()
        && right.signum() != 0)) {
      return null;
    }
    int scale = Math.max(left.scale(), right.scale());
    if (Math.max(left.precision() - left.scale(), right.precision() - right.scale()) + scale
        > LONG_DIGITS) {
      return null;
    }
    long dividend = left.serialize64(scale);
    long divisor = right.serialize64(scale);
    long places =
        BigDecimal.valueOf(dividend % divisor, -type.scale())
            .divide(BigDecimal.valueOf(divisor), 0, RoundingMode.HALF_UP)
            .longValue();
    result.setFromLong(dividend / divisor);
    fraction.setFromLongAndScale(places, type.scale());
    result.mutateAdd(fraction);
    result.mutateEnforcePrecisionScale(type.precision(), type.scale());
    return result.isSet() ? result : NULL;
  }
}
