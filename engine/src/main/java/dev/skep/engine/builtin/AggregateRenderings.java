package dev.skep.engine.builtin;

import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFAverage;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCumeDist;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFDenseRank;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFFirstValue;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFLag;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFLastValue;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFLead;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMax;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMin;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFNTile;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFPercentRank;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFRank;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFRowNumber;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** The aggregates and window functions that DuckDB computes itself. */
public final class AggregateRenderings {
  /** These have no meaning outside a window, and no Java adapter. */
  private static final Map<Class<?>, String> WINDOW_FUNCTIONS =
      Map.of(
          GenericUDAFRowNumber.class, "row_number",
          GenericUDAFRank.class, "rank",
          GenericUDAFDenseRank.class, "dense_rank",
          GenericUDAFPercentRank.class, "percent_rank",
          GenericUDAFCumeDist.class, "cume_dist",
          GenericUDAFNTile.class, "ntile",
          GenericUDAFFirstValue.class, "first_value",
          GenericUDAFLastValue.class, "last_value",
          GenericUDAFLag.class, "lag",
          GenericUDAFLead.class, "lead");

  /** Ten thousand million decimals of this many digits add up to no more than 38. */
  private static final int SAFE_DIGITS = 28;

  private AggregateRenderings() {}

  /** DuckDB's name for a function that only stands before OVER. */
  public static @Nullable String windowFunction(Class<?> implementation) {
    return WINDOW_FUNCTIONS.get(implementation);
  }

  /**
   * The call in SQL, or null if it is left to Hive's class.
   *
   * @param arguments the SQL of its arguments
   * @param over its OVER clause, or nothing
   */
  public static @Nullable String find(AggregateCall call, List<String> arguments, String over) {
    Class<?> kind = call.function().implementation();
    String distinct = call.arguments().distinct() ? "DISTINCT " : "";
    if (kind == GenericUDAFCount.class) {
      return "count(" + distinct + counted(arguments) + ")" + over;
    }
    if (arguments.size() != 1) {
      return null;
    }
    TypeInfo type = call.arguments().values().getFirst().type();
    TypeInfo result = call.column().type();
    String rest = "(" + distinct + arguments.getFirst() + ")" + over;
    if (kind == GenericUDAFMin.class || kind == GenericUDAFMax.class) {
      return Types.isPrimitive(type) ? (kind == GenericUDAFMin.class ? "min" : "max") + rest : null;
    }
    if (kind == GenericUDAFSum.class && Types.isNumeric(type)) {
      return sum(
          value -> "sum(" + distinct + value + ")" + over, arguments.getFirst(), type, result);
    }
    if (kind == GenericUDAFAverage.class && Types.bits(type) == Long.SIZE && distinct.isEmpty()) {
      // Hive adds them as doubles, where DuckDB would keep every digit.
      return "avg(CAST(" + arguments.getFirst() + " AS DOUBLE))" + over;
    }
    if (kind == GenericUDAFAverage.class
        && type instanceof DecimalTypeInfo decimal
        && distinct.isEmpty()) {
      return average("sum" + rest, "count" + rest, decimal, (DecimalTypeInfo) result);
    }
    boolean averages = Types.isIntegral(type) || Types.isApproximate(type);
    return kind == GenericUDAFAverage.class && averages ? "avg" + rest : null;
  }

  /** Divides whole numbers and rounds half up. Null for decimals whose sum might then overflow. */
  private static @Nullable String average(
      String sum, String count, DecimalTypeInfo type, DecimalTypeInfo result) {
    if (type.precision() + result.scale() > SAFE_DIGITS) {
      return null;
    }
    String twice =
        "CAST(%s * CAST('%s' AS DECIMAL(38,0)) AS HUGEINT)"
            .formatted(sum, BigDecimal.TWO.movePointRight(type.scale()).toPlainString());
    return "CAST(CAST((%1$s * %2$s + sign(%3$s) * %4$s) // (2 * %4$s) AS DECIMAL(38,0)) * CAST('%5$s' AS %6$s) AS %6$s)"
        .formatted(
            twice,
            BigDecimal.ONE.movePointRight(result.scale() - type.scale()).toPlainString(),
            sum,
            count,
            BigDecimal.ONE.movePointLeft(result.scale()).toPlainString(),
            DuckTypes.sql(result));
  }

  /** With several arguments, a row counts if none of them is NULL. */
  private static String counted(List<String> arguments) {
    if (arguments.size() <= 1) {
      return arguments.isEmpty() ? "*" : arguments.getFirst();
    }
    return "CASE WHEN %s IS NOT NULL THEN row(%s) END"
        .formatted(String.join(" IS NOT NULL AND ", arguments), String.join(", ", arguments));
  }

  private static String sum(
      UnaryOperator<String> sum, String value, TypeInfo type, TypeInfo result) {
    if (Types.bits(type) == Long.SIZE) {
      return NumberRenderings.wrapped(sum.apply(value), result);
    }
    return type instanceof DecimalTypeInfo decimal && decimal.precision() > SAFE_DIGITS
        ? wideSum(sum, value, decimal.scale(), DuckTypes.sql(result))
        : "TRY_CAST(" + sum.apply(value) + " AS " + DuckTypes.sql(result) + ")";
  }

  /**
   * DuckDB fails when a sum passes 128 bits, where Hive gives NULL. So the rare long values are
   * added apart from the others, as whole numbers of any length.
   */
  private static String wideSum(UnaryOperator<String> sum, String value, int scale, String type) {
    BigDecimal unit = BigDecimal.ONE.movePointLeft(scale);
    String isShort =
        "abs(%s) < CAST('%s' AS %s)"
            .formatted(value, unit.movePointRight(SAFE_DIGITS).toPlainString(), type);
    String shortOnes = sum.apply("CASE WHEN %s THEN %s END".formatted(isShort, value));
    String longOnes = sum.apply("CASE WHEN NOT %s THEN %s END".formatted(isShort, digits(value)));
    return """
    CASE WHEN %1$s IS NULL THEN %2$s ELSE CAST(\
    TRY_CAST(CAST(%1$s + %3$s AS VARCHAR) AS DECIMAL(38,0)) * CAST('%4$s' AS %5$s) AS %5$s) END\
    """
        .formatted(
            longOnes,
            shortOnes,
            digits("coalesce(" + shortOnes + ", CAST(0 AS " + type + "))"),
            unit.toPlainString(),
            type);
  }

  private static String digits(String decimal) {
    return "CAST(replace(CAST(" + decimal + " AS VARCHAR), '.', '') AS BIGNUM)";
  }
}
