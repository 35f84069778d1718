package dev.skep.engine.builtin;

import static dev.skep.engine.builtin.Rendering.arguments;
import static dev.skep.engine.builtin.Rendering.lazy;
import static dev.skep.engine.builtin.Rendering.strict;

import com.google.common.collect.ImmutableMap;
import dev.skep.engine.builtin.Renderings.Rule;
import dev.skep.engine.plan.Types;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFCoalesce;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFGreatest;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFGrouping;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIf;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLeast;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFNullif;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualNS;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrGreaterThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPFalse;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPGreaterThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNot;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotFalse;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotTrue;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNull;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPTrue;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFWhen;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Comparisons, truth values and choices. */
final class LogicRenderings {
  private LogicRenderings() {}

  static Map<Class<?>, Rule> rules() {
    return ImmutableMap.<Class<?>, Rule>builder()
        .put(GenericUDFOPEqual.class, comparison("="))
        .put(GenericUDFOPNotEqual.class, comparison("<>"))
        .put(GenericUDFOPLessThan.class, comparison("<"))
        .put(GenericUDFOPEqualOrLessThan.class, comparison("<="))
        .put(GenericUDFOPGreaterThan.class, comparison(">"))
        .put(GenericUDFOPEqualOrGreaterThan.class, comparison(">="))
        .put(GenericUDFOPEqualNS.class, comparison("IS NOT DISTINCT FROM"))
        .put(GenericUDFIn.class, LogicRenderings::in)
        .put(GenericUDFBetween.class, LogicRenderings::between)
        .put(GenericUDFOPAnd.class, call -> lazy(arguments(0, call.count(), " AND ")))
        .put(GenericUDFOPOr.class, call -> lazy(arguments(0, call.count(), " OR ")))
        .put(GenericUDFOPNot.class, _ -> strict("NOT $0"))
        .put(GenericUDFOPNull.class, _ -> strict("$0 IS NULL"))
        .put(GenericUDFOPNotNull.class, _ -> strict("$0 IS NOT NULL"))
        .put(GenericUDFOPTrue.class, truth("$0 IS TRUE"))
        .put(GenericUDFOPNotTrue.class, truth("$0 IS NOT TRUE"))
        .put(GenericUDFOPFalse.class, truth("$0 IS FALSE"))
        .put(GenericUDFOPNotFalse.class, truth("$0 IS NOT FALSE"))
        .put(GenericUDFIf.class, _ -> lazy("CASE WHEN $0 THEN $1 ELSE $2 END"))
        .put(GenericUDFWhen.class, LogicRenderings::when)
        .put(
            GenericUDFCoalesce.class,
            call -> lazy("coalesce(" + arguments(0, call.count(), ", ") + ")"))
        .put(GenericUDFNullif.class, LogicRenderings::nullIf)
        .put(GenericUDFGreatest.class, extreme("greatest"))
        .put(GenericUDFLeast.class, extreme("least"))
        .put(GenericUDFGrouping.class, LogicRenderings::grouping)
        .buildOrThrow();
  }

  private static Rule comparison(String operator) {
    return call ->
        areComparable(call.type(0), call.type(1)) ? strict("$0 " + operator + " $1") : null;
  }

  private static boolean areComparable(TypeInfo left, TypeInfo right) {
    if (left instanceof DecimalTypeInfo first && right instanceof DecimalTypeInfo second) {
      // DuckDB casts both to one type, and fails if that would need more than 38 digits.
      return Math.max(first.precision() - first.scale(), second.precision() - second.scale())
              + Math.max(first.scale(), second.scale())
          <= HiveDecimal.MAX_PRECISION;
    }
    // Only =, <> and <=> take nested values. Both sides count NULL parts as equal.
    return Types.isPrimitive(left)
        ? Types.category(left) == Types.category(right)
        : left.equals(right) && hasOnlyOrderedParts(left);
  }

  private static boolean hasOnlyOrderedParts(TypeInfo type) {
    return switch (type) {
      case ListTypeInfo list -> hasOnlyOrderedParts(list.getListElementTypeInfo());
      case StructTypeInfo struct ->
          struct.getAllStructFieldTypeInfos().stream()
              .allMatch(LogicRenderings::hasOnlyOrderedParts);
      default -> Types.isPrimitive(type);
    };
  }

  private static @Nullable Rendering in(Site call) {
    return call.all(call.type(0)::equals)
        ? lazy("$0 IN (" + arguments(1, call.count(), ", ") + ")")
        : null;
  }

  /** The binder makes this call only with constant bounds that are not NULL, and never inverted. */
  private static @Nullable Rendering between(Site call) {
    return areComparable(call.type(1), call.type(2))
            && areComparable(call.type(1), call.type(3))
            && areComparable(call.type(2), call.type(3))
        ? lazy("$1 BETWEEN $2 AND $3")
        : null;
  }

  private static Rule truth(String template) {
    return call -> call.is(0, PrimitiveCategory.BOOLEAN) ? lazy(template) : null;
  }

  private static Rendering when(Site call) {
    StringBuilder template = new StringBuilder("CASE");
    for (int i = 0; i + 1 < call.count(); i += 2) {
      template.append(" WHEN $").append(i).append(" THEN $").append(i + 1);
    }
    if (call.count() % 2 == 1) {
      template.append(" ELSE $").append(call.count() - 1);
    }
    return lazy(template.append(" END").toString());
  }

  private static @Nullable Rendering nullIf(Site call) {
    // Hive's class compares with equals, which tells -0.0 from 0.0.
    return call.isUniform()
            && Types.isPrimitive(call.result())
            && !Types.isApproximate(call.result())
        ? lazy("CASE WHEN $0 = $1 THEN NULL ELSE $0 END")
        : null;
  }

  private static Rule extreme(String function) {
    return call ->
        call.isUniform() && Types.isPrimitive(call.result()) && !Types.isApproximate(call.result())
            ? lazy(
                "CASE WHEN %s IS NOT NULL THEN %s(%s) END"
                    .formatted(
                        arguments(0, call.count(), " IS NOT NULL AND "),
                        function,
                        arguments(0, call.count(), ", ")))
            : null;
  }

  private static @Nullable Rendering grouping(Site call) {
    return call.count() == 2 ? strict("($0 >> $1) & 1") : null;
  }
}
