package dev.skep.engine.bind;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.booleanTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.stringTypeInfo;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.plan.Types;
import dev.skep.protocol.SessionView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBaseArithmetic;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBaseNumeric;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFCoalesce;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFConcat;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIf;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNot;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPPositive;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFWhen;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The implicit casts that Hive's planner puts around the operands of some built-ins. */
final class Operators {
  private final Calls calls;
  private final Comparisons comparisons;

  Operators(Calls calls, SessionView session) {
    this.calls = calls;
    comparisons = new Comparisons(calls, session);
  }

  Comparisons comparisons() {
    return comparisons;
  }

  Expr apply(String builtin, List<Expr> arguments) {
    return apply(calls.function(builtin), arguments);
  }

  Expr apply(ScalarFunction function, List<Expr> arguments) {
    Class<?> kind = function.implementation();
    int count = arguments.size();
    if (function.isUserCode() || count == 0) {
      return calls.call(function, arguments);
    } else if (Comparisons.isComparison(function) && count == 2) {
      return comparisons.compare(function, arguments.getFirst(), arguments.getLast());
    } else if (kind == GenericUDFIn.class && count > 1) {
      return comparisons.in(arguments.getFirst(), arguments.subList(1, count));
    } else if (kind == GenericUDFBetween.class && count == 4) {
      Expr within = comparisons.between(arguments.get(1), arguments.get(2), arguments.get(3));
      return Exprs.isTrue(arguments.getFirst()) ? apply("not", List.of(within)) : within;
    } else if (GenericUDFBaseArithmetic.class.isAssignableFrom(kind)
        || GenericUDFBaseNumeric.class.isAssignableFrom(kind)) {
      return arithmetic(function, arguments);
    } else if (kind == GenericUDFOPAnd.class
        || kind == GenericUDFOPOr.class
        || kind == GenericUDFOPNot.class) {
      return calls.call(function, arguments.stream().map(this::condition).toList());
    } else if (kind == GenericUDFWhen.class) {
      return choice(function, arguments, i -> i % 2 == 1 || i == count - 1);
    } else if (kind == GenericUDFIf.class) {
      return choice(function, arguments, i -> i > 0);
    } else if (kind == GenericUDFCoalesce.class) {
      return choice(function, arguments, _ -> true);
    } else if (kind == GenericUDFConcat.class) {
      return calls.call(function, arguments.stream().map(this::numberAsText).toList());
    } else if (kind == GenericUDFOPPositive.class && count == 1) {
      return arguments.getFirst();
    }
    return calls.call(function, arguments);
  }

  /** Any value may stand where a truth value is wanted. */
  Expr condition(Expr value) {
    return Types.isPrimitive(value.type())
        ? calls.cast(value, booleanTypeInfo)
        : calls.builtin("isnotnull", List.of(value));
  }

  private Expr numberAsText(Expr value) {
    return Types.isNumeric(value.type()) ? calls.cast(value, stringTypeInfo) : value;
  }

  private Expr arithmetic(ScalarFunction function, List<Expr> arguments) {
    TypeInfo type = function.resultType(arguments);
    if (!Types.isNumeric(type)) {
      return calls.call(function, arguments, type);
    }
    if (!(type instanceof DecimalTypeInfo)) {
      return calls.call(function, arguments.stream().map(a -> calls.cast(a, type)).toList(), type);
    }
    List<Expr> decimals = new ArrayList<>();
    for (Expr argument : arguments) {
      boolean whole = calls.isWritten(argument) && Types.isIntegral(argument.type());
      Expr narrow = whole ? narrowed(argument) : argument;
      decimals.add(
          calls.cast(narrow, ExprNodeDescUtils.deriveMinArgumentCast(narrow.type(), type)));
    }
    return calls.call(function, decimals);
  }

  /** Among decimals, Hive's planner counts only the digits that an exact constant has. */
  private static Expr narrowed(Expr operand) {
    return (Types.isIntegral(operand.type()) || operand.type() instanceof DecimalTypeInfo)
            && operand instanceof Expr.Literal(TypeInfo _, Object value)
            && value != null
        ? Literals.of(HiveDecimal.create(value.toString()))
        : operand;
  }

  /** CASE and its kin. The branches are cast to the type of the result. */
  private Expr choice(ScalarFunction function, List<Expr> given, IntPredicate isBranch) {
    List<Expr> arguments = new ArrayList<>(given);
    for (int i = 0; i < arguments.size(); i++) {
      if (!isBranch.test(i) && Types.isVoid(arguments.get(i).type())) {
        arguments.set(i, condition(arguments.get(i)));
      }
    }
    TypeInfo type = function.resultType(arguments);
    if (type instanceof DecimalTypeInfo
        && !arguments.stream().allMatch(Expr.Literal.class::isInstance)) {
      boolean keepsScale = function.implementation() == GenericUDFCoalesce.class;
      arguments.replaceAll(
          each -> keepsScale && each.type() instanceof DecimalTypeInfo ? each : narrowed(each));
      type = function.resultType(arguments);
    }
    for (int i = 0; i < arguments.size(); i++) {
      if (isBranch.test(i)) {
        arguments.set(i, calls.cast(arguments.get(i), type));
      }
    }
    return calls.call(function, arguments, type);
  }
}
