package dev.skep.engine.builtin;

import static dev.skep.engine.builtin.Rendering.lazy;
import static dev.skep.engine.builtin.Rendering.strict;
import static dev.skep.engine.builtin.Rendering.tried;
import static dev.skep.engine.builtin.Rendering.unless;

import com.google.common.collect.ImmutableMap;
import dev.skep.engine.builtin.Renderings.Rule;
import dev.skep.engine.plan.Types;
import java.math.BigInteger;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.udf.UDFOPBitAnd;
import org.apache.hadoop.hive.ql.udf.UDFOPBitNot;
import org.apache.hadoop.hive.ql.udf.UDFOPBitOr;
import org.apache.hadoop.hive.ql.udf.UDFOPBitXor;
import org.apache.hadoop.hive.ql.udf.UDFOPLongDivide;
import org.apache.hadoop.hive.ql.udf.UDFSqrt;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFCeil;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFFloor;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPDivide;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMinus;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMod;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMultiply;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNegative;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPPlus;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFPosMod;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFRound;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Arithmetic. Where DuckDB would fail, whole numbers must wrap and decimals become NULL. */
final class NumberRenderings {
  private static final int MAX_DIGITS = HiveDecimal.MAX_PRECISION;

  /** The most digits that DuckDB keeps in 64 bits. */
  private static final int MAX_SHORT_DIGITS = 18;

  private NumberRenderings() {}

  static Map<Class<?>, Rule> rules() {
    return ImmutableMap.<Class<?>, Rule>builder()
        .put(GenericUDFOPPlus.class, call -> arithmetic(call, "+"))
        .put(GenericUDFOPMinus.class, call -> arithmetic(call, "-"))
        .put(GenericUDFOPMultiply.class, call -> arithmetic(call, "*"))
        .put(GenericUDFOPDivide.class, NumberRenderings::divide)
        .put(GenericUDFOPMod.class, NumberRenderings::remainder)
        .put(GenericUDFPosMod.class, NumberRenderings::positiveRemainder)
        .put(UDFOPLongDivide.class, NumberRenderings::wholeDivide)
        .put(GenericUDFOPNegative.class, call -> signChange(call, "-"))
        .put(GenericUDFAbs.class, call -> signChange(call, "abs"))
        .put(UDFOPBitAnd.class, bitwise("$0 & $1"))
        .put(UDFOPBitOr.class, bitwise("$0 | $1"))
        .put(UDFOPBitXor.class, bitwise("xor($0, $1)"))
        .put(UDFOPBitNot.class, bitwise("~$0"))
        .put(GenericUDFFloor.class, call -> toWhole(call, "floor"))
        .put(GenericUDFCeil.class, call -> toWhole(call, "ceil"))
        .put(GenericUDFRound.class, NumberRenderings::round)
        .put(
            UDFSqrt.class,
            call ->
                call.is(0, PrimitiveCategory.DOUBLE)
                    ? lazy("CASE WHEN $0 >= 0 THEN sqrt($0) END")
                    : null)
        .buildOrThrow();
  }

  /** The low bits of a value of the next wider type, as Java's narrowing keeps them. */
  static String wrapped(String wide, TypeInfo type) {
    BigInteger half = BigInteger.ONE.shiftLeft(Types.bits(type) - 1);
    BigInteger mask = half.shiftLeft(1).subtract(BigInteger.ONE);
    return "CAST(xor((%s) & %s, %s) - %s AS %s)"
        .formatted(wide, mask, half, half, DuckTypes.sql(type));
  }

  private static String widened(String operand, TypeInfo type) {
    return "CAST(" + operand + (Types.bits(type) == Long.SIZE ? " AS HUGEINT)" : " AS BIGINT)");
  }

  private static @Nullable Rendering arithmetic(Site call, String operator) {
    TypeInfo type = call.result();
    if (type instanceof DecimalTypeInfo result
        && call.type(0) instanceof DecimalTypeInfo left
        && call.type(1) instanceof DecimalTypeInfo right) {
      return operator.equals("*")
          ? product(left, right, result)
          : sum(left, right, result, operator);
    }
    if (!call.isUniform() || !Types.isNumeric(type)) {
      return null;
    }
    return Types.isIntegral(type)
        ? strict(wrapped(widened("$0", type) + " " + operator + " $1", type))
        : strict("$0 " + operator + " $1");
  }

  private static @Nullable Rendering sum(
      DecimalTypeInfo left, DecimalTypeInfo right, DecimalTypeInfo result, String operator) {
    int scale = Math.max(left.scale(), right.scale());
    int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
    if (whole + scale >= MAX_DIGITS) {
      return result.scale() == scale && left.scale() == right.scale()
          ? tried(
              "CAST($0 AS %1$s) %2$s CAST($1 AS %1$s)".formatted(DuckTypes.sql(result), operator))
          : null;
    }
    return strict(
        "CAST(CAST($0 AS %1$s) %2$s CAST($1 AS %1$s) AS %1$s)"
            .formatted(DuckTypes.sql(result), operator));
  }

  private static @Nullable Rendering product(
      DecimalTypeInfo left, DecimalTypeInfo right, DecimalTypeInfo result) {
    if (result.scale() != left.scale() + right.scale()) {
      return null;
    }
    int digits = left.precision() + right.precision();
    // DuckDB keeps the product of two short decimals short, and fails if it does not fit.
    String first =
        digits > MAX_SHORT_DIGITS
                && Math.max(left.precision(), right.precision()) <= MAX_SHORT_DIGITS
            ? "CAST($0 AS DECIMAL(%d,%d))".formatted(MAX_SHORT_DIGITS + 1, left.scale())
            : "$0";
    String template = "CAST(" + first + " * $1 AS " + DuckTypes.sql(result) + ")";
    return digits <= MAX_DIGITS ? strict(template) : tried(template);
  }

  private static @Nullable Rendering divide(Site call) {
    if (!call.isUniform() || !Types.isApproximate(call.result())) {
      return null;
    }
    String divisor = call.constant(1);
    return divisor != null && Double.parseDouble(divisor) != 0
        ? strict("$0 / $1")
        : lazy("$0 / CASE WHEN $1 <> 0 THEN $1 END");
  }

  private static boolean hasPositiveDivisor(Site call) {
    return call.all(Types::isIntegral) && call.whole(1) instanceof Long divisor && divisor > 0;
  }

  private static @Nullable Rendering remainder(Site call) {
    if (!call.isUniform() || !Types.isIntegral(call.result())) {
      return null;
    }
    // The least number modulo -1 overflows in DuckDB. Modulo 1, it gives the same.
    return hasPositiveDivisor(call)
        ? strict("$0 % $1")
        : lazy("$0 % CASE WHEN $1 = -1 THEN -$1 WHEN $1 <> 0 THEN $1 END");
  }

  private static @Nullable Rendering positiveRemainder(Site call) {
    // Above half the range, the sum wraps in Hive.
    return call.isUniform()
            && hasPositiveDivisor(call)
            && call.whole(1) instanceof Long divisor
            && divisor < 1L << (Types.bits(call.result()) - 2)
        ? strict("($0 % $1 + $1) % $1")
        : null;
  }

  private static @Nullable Rendering wholeDivide(Site call) {
    return hasPositiveDivisor(call) ? strict("CAST($0 AS BIGINT) // $1") : null;
  }

  private static @Nullable Rendering signChange(Site call, String function) {
    TypeInfo type = call.result();
    if (!call.isUniform() || !Types.isNumeric(type)) {
      return null;
    }
    return strict(
        Types.isIntegral(type)
            ? wrapped(function + "(" + widened("$0", type) + ")", type)
            : function + "($0)");
  }

  private static Rule bitwise(String template) {
    return call ->
        call.all(Types::isIntegral)
            ? strict("CAST(" + template + " AS " + call.resultSql() + ")")
            : null;
  }

  private static @Nullable Rendering toWhole(Site call, String function) {
    String template = "CAST(" + function + "($0) AS " + call.resultSql() + ")";
    if (call.is(0, PrimitiveCategory.DOUBLE)) {
      return unless("abs($0) > 9e18", template);
    }
    return call.type(0) instanceof DecimalTypeInfo type && type.precision() < MAX_DIGITS
        ? strict(template)
        : null;
  }

  /** A cast between decimals rounds half up, as Hive does. */
  private static @Nullable Rendering round(Site call) {
    Long digits = call.count() == 1 ? Long.valueOf(0) : call.whole(1);
    if (call.is(0, PrimitiveCategory.DOUBLE)
        && digits != null
        && digits >= 0
        && digits <= MAX_SHORT_DIGITS) {
      // Hive rounds the number's decimal text, which matters only close to a half. It has no -0.0.
      return unless(
          "NOT abs($0 * 1e%1$d) < 1e11 OR abs($0 * 1e%1$d - round($0 * 1e%1$d)) > 0.499"
              .formatted(digits),
          "CAST(CAST($0 * 1e%1$d AS BIGINT) AS DOUBLE) / 1e%1$d".formatted(digits));
    }
    return call.is(0, PrimitiveCategory.DECIMAL)
            && !call.isDecimalQuotient(0)
            && call.result() instanceof DecimalTypeInfo result
            && digits != null
            && digits == result.scale()
        ? strict("TRY_CAST($0 AS " + call.resultSql() + ")")
        : null;
  }
}
