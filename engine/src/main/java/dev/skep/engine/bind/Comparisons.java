package dev.skep.engine.bind;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.booleanTypeInfo;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.plan.Types;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.SessionView;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBaseCompare;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFStruct;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** Brings the operands of comparisons, IN and BETWEEN to one type, by Hive's rules. */
final class Comparisons {
  private final Calls calls;
  private final boolean refusesLossy;

  Comparisons(Calls calls, SessionView session) {
    this.calls = calls;
    // As in Hive, the mode overrides the single check. Unlike in Hive 4, that is off until set.
    String mode = session.settings().get("hive.mapred.mode");
    refusesLossy =
        mode != null
            ? mode.equalsIgnoreCase("strict")
            : Boolean.parseBoolean(session.settings().get("hive.strict.checks.type.safety"));
  }

  static boolean isComparison(ScalarFunction function) {
    return GenericUDFBaseCompare.class.isAssignableFrom(function.implementation());
  }

  Expr compare(ScalarFunction operator, Expr left, Expr right) {
    refuseLossy(left.type(), right.type());
    return compareAsGiven(operator, left, right);
  }

  /** Without the check for lost digits, which IN, CASE and joins are spared. */
  Expr compareAsGiven(ScalarFunction operator, Expr left, Expr right) {
    List<Expr> operands = List.of(preferablyLike(right, left), preferablyLike(left, right));
    return calls.call(operator, unified(operands));
  }

  Expr equal(Expr left, Expr right) {
    return compareAsGiven(calls.function("="), left, right);
  }

  private void refuseLossy(TypeInfo left, TypeInfo right) {
    if (refusesLossy && TypeInfoUtils.isConversionLossy(left, right)) {
      throw new SkepException(
          ErrorCode.WRONG_ARGUMENTS,
          "Unsafe compares between different types are disabled for safety reasons: %s and %s would"
                  .formatted(left, right)
              + " lose digits. Cast one side, or SET hive.mapred.mode=nonstrict");
    }
  }

  Expr between(Expr value, Expr low, Expr high) {
    List<Expr> operands = unified(List.of(value, low, high));
    if (operands.subList(1, 3).stream().allMatch(Comparisons::isValue)) {
      List<Expr> arguments = new ArrayList<>(operands);
      arguments.addFirst(Literals.of(false));
      return calls.builtin("between", arguments);
    }
    // Hive's class gives NULL for a NULL bound even where the other bound decides. Its planner
    // does not use the class.
    return calls.let(
        operands.getFirst(),
        same ->
            all(
                List.of(
                    calls.builtin(">=", List.of(same, operands.get(1))),
                    calls.builtin("<=", List.of(same, operands.get(2))))));
  }

  private static boolean isValue(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() != null;
  }

  Expr in(Expr value, List<Expr> candidates) {
    if (Exprs.isCallOf(value, GenericUDFStruct.class) && Exprs.isPure(value)) {
      return any(candidates.stream().map(row -> equalFields(value, row)).toList());
    }
    return calls.let(value, same -> inList(same, candidates));
  }

  private Expr inList(Expr value, List<Expr> candidates) {
    Map<TypeInfo, List<Expr>> constants = new LinkedHashMap<>();
    List<Expr> tests = new ArrayList<>();
    for (Expr given : candidates) {
      Expr candidate = like(value, given);
      if (candidate == null) {
        continue;
      }
      if (candidate instanceof Expr.Literal
          && Types.isPrimitive(value.type())
          && !Types.isApproximate(candidate.type())
          && commonType(value.type(), candidate.type()) instanceof TypeInfo common
          && !Types.isApproximate(common)) {
        constants
            .computeIfAbsent(common, _ -> new ArrayList<>())
            .add(calls.cast(candidate, common));
      } else {
        tests.add(equal(value, candidate));
      }
    }
    constants.forEach(
        (type, list) -> {
          list.addFirst(calls.cast(value, type));
          tests.addFirst(calls.call(calls.function("in"), list, booleanTypeInfo));
        });
    return tests.isEmpty() ? Literals.of(false) : any(tests);
  }

  private Expr equalFields(Expr row, Expr other) {
    List<Expr> fields = Exprs.children(row);
    if (!(other.type() instanceof StructTypeInfo type)
        || type.getAllStructFieldTypeInfos().size() != fields.size()) {
      throw new SkepException(
          ErrorCode.WRONG_ARGUMENTS, "Type mismatch: " + row.type() + " IN (" + other.type() + ")");
    }
    return calls.let(
        other,
        same -> {
          List<Expr> tests = new ArrayList<>();
          for (int i = 0; i < fields.size(); i++) {
            Expr field =
                calls.fold(new Expr.Field(same, i, type.getAllStructFieldTypeInfos().get(i)));
            tests.add(equal(fields.get(i), field));
          }
          return all(tests);
        });
  }

  private Expr any(List<Expr> tests) {
    return tests.size() == 1 ? tests.getFirst() : calls.builtin("or", tests);
  }

  Expr all(List<Expr> tests) {
    return tests.size() == 1 ? tests.getFirst() : calls.builtin("and", tests);
  }

  static @Nullable TypeInfo commonType(TypeInfo first, TypeInfo second) {
    if (Types.isVoid(first) || Types.isVoid(second)) {
      return Types.isVoid(first) ? second : first;
    }
    return FunctionRegistry.getCommonClassForComparison(first, second);
  }

  /** Types that differ only in their parameters need no cast, and one might cut digits. */
  private List<Expr> unified(List<Expr> operands) {
    TypeInfo common = operands.getLast().type();
    for (Expr operand : operands.reversed()) {
      common = commonType(operand.type(), common);
      if (common == null) {
        return operands;
      }
    }
    List<Expr> unified = new ArrayList<>();
    for (Expr operand : operands) {
      boolean differs = TypeInfoUtils.isConversionRequiredForComparison(common, operand.type());
      unified.add(differs ? calls.cast(operand, common) : operand);
    }
    return unified;
  }

  private Expr preferablyLike(Expr column, Expr constant) {
    Expr converted = like(column, constant);
    return converted == null ? constant : converted;
  }

  /**
   * A constant beside a column is read as a value of the column's type.
   *
   * @return null if the column can hold no such value
   */
  private @Nullable Expr like(Expr column, Expr constant) {
    TypeInfo type = column.type();
    if (!(column instanceof Expr.Ref)
        || !(constant instanceof Expr.Literal(TypeInfo given, Object value))
        || value == null
        || given.equals(type)) {
      return constant;
    }
    if (type instanceof CharTypeInfo padded && Types.isText(given)) {
      Expr converted = calls.cast(constant, type);
      String stripped = StringUtils.stripEnd(value.toString(), " ");
      return stripped.codePointCount(0, stripped.length()) <= padded.getLength() ? converted : null;
    }
    if (!Types.isNumeric(type) || !(Types.isNumeric(given) || Types.isText(given))) {
      return constant;
    }
    BigDecimal number = number(value.toString());
    if (number == null) {
      return Types.isText(given) && !Types.isApproximate(type) ? null : constant;
    }
    if (Types.isApproximate(type)) {
      return calls.cast(Literals.of(number.toString()), type);
    }
    HiveDecimal decimal = HiveDecimal.create(number);
    if (decimal == null || !Types.isIntegral(type)) {
      return decimal == null ? null : Literals.of(decimal);
    }
    return decimal.scale() == 0 && number.toBigInteger().bitLength() < Types.bits(type)
        ? calls.cast(Literals.of(decimal.longValue()), type)
        : null;
  }

  private static @Nullable BigDecimal number(String text) {
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException _) {
      return null;
    }
  }
}
