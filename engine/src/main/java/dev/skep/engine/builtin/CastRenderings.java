package dev.skep.engine.builtin;

import static dev.skep.engine.builtin.Rendering.strict;
import static dev.skep.engine.builtin.Rendering.unless;

import com.google.common.collect.ImmutableMap;
import dev.skep.engine.builtin.Renderings.Rule;
import dev.skep.engine.plan.Types;
import java.util.Map;
import org.apache.hadoop.hive.ql.udf.UDFToBoolean;
import org.apache.hadoop.hive.ql.udf.UDFToByte;
import org.apache.hadoop.hive.ql.udf.UDFToDouble;
import org.apache.hadoop.hive.ql.udf.UDFToFloat;
import org.apache.hadoop.hive.ql.udf.UDFToInteger;
import org.apache.hadoop.hive.ql.udf.UDFToLong;
import org.apache.hadoop.hive.ql.udf.UDFToShort;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToChar;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToDecimal;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToString;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToVarchar;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.jspecify.annotations.Nullable;

/** Casts to numbers and to text. Parsing text is left to Hive, whose rules are its own. */
final class CastRenderings {
  /**
   * Up to here, the digits and the power of ten are exact doubles, so one division rounds right.
   */
  private static final int EXACT_DOUBLE_DIGITS = 15;

  private CastRenderings() {}

  static Map<Class<?>, Rule> rules() {
    return ImmutableMap.<Class<?>, Rule>builder()
        .put(UDFToBoolean.class, call -> Types.isIntegral(call.type(0)) ? strict("$0 <> 0") : null)
        .put(UDFToByte.class, CastRenderings::toWhole)
        .put(UDFToShort.class, CastRenderings::toWhole)
        .put(UDFToInteger.class, CastRenderings::toWhole)
        .put(UDFToLong.class, CastRenderings::toWhole)
        .put(UDFToFloat.class, call -> Types.isIntegral(call.type(0)) ? plain(call) : null)
        .put(UDFToDouble.class, CastRenderings::toDouble)
        .put(GenericUDFToDecimal.class, CastRenderings::toDecimal)
        .put(GenericUDFToString.class, CastRenderings::toText)
        .put(GenericUDFToVarchar.class, call -> toSized(call, "left($0, %d)"))
        .put(GenericUDFToChar.class, call -> toSized(call, "rtrim(left($0, %d), ' ')"))
        .buildOrThrow();
  }

  private static Rendering plain(Site call) {
    return strict("CAST($0 AS " + call.resultSql() + ")");
  }

  private static @Nullable Rendering toWhole(Site call) {
    int from = Types.bits(call.type(0));
    int to = Types.bits(call.result());
    if (from > to) {
      return strict(NumberRenderings.wrapped("CAST($0 AS BIGINT)", call.result()));
    }
    if (from > 0 || call.is(0, PrimitiveCategory.BOOLEAN)) {
      return plain(call);
    }
    return call.is(0, PrimitiveCategory.DOUBLE)
        ? unless(
            "abs($0) >= " + ((1L << (to - 1)) - 1), "CAST(trunc($0) AS " + call.resultSql() + ")")
        : null;
  }

  private static @Nullable Rendering toDouble(Site call) {
    boolean exact =
        Types.isIntegral(call.type(0))
            || call.is(0, PrimitiveCategory.FLOAT)
            || (call.type(0) instanceof DecimalTypeInfo type
                && type.precision() <= EXACT_DOUBLE_DIGITS);
    return exact ? plain(call) : null;
  }

  private static @Nullable Rendering toDecimal(Site call) {
    return Types.isIntegral(call.type(0))
            || (call.is(0, PrimitiveCategory.DECIMAL) && !call.isDecimalQuotient(0))
        ? strict("TRY_CAST($0 AS " + call.resultSql() + ")")
        : null;
  }

  private static @Nullable Rendering toText(Site call) {
    if (Types.isText(call.type(0)) || Types.isIntegral(call.type(0))) {
      return plain(call);
    }
    return call.is(0, PrimitiveCategory.DATE)
        ? unless(DateRenderings.UNUSUAL_YEAR, "CAST($0 AS VARCHAR)")
        : null;
  }

  private static @Nullable Rendering toSized(Site call, String template) {
    return Types.isText(call.type(0))
        ? strict(
            template.replace("%d", String.valueOf(((BaseCharTypeInfo) call.result()).getLength())))
        : null;
  }
}
