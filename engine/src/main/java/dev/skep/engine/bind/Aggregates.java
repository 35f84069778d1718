package dev.skep.engine.bind;

import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.AggregateFunction.Arguments;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFAverage;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum;
import org.apache.hadoop.hive.ql.util.DirectionUtils;
import org.apache.hadoop.hive.ql.util.NullOrdering;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** What aggregate calls have in common, whether under GROUP BY or under OVER. */
final class Aggregates {
  /** Takes a typed call, and gives the column that will hold its result. */
  interface Collector {
    Expr add(AggregateFunction function, Arguments arguments, TypeInfo type);
  }

  /** A sum divided by a count has fewer digits than a longer average. Hive's windows keep them. */
  private static final int EXACT_QUOTIENT_DIGITS = 28;

  /** A quotient keeps 6 of its 38 digits for its fraction. */
  private static final int QUOTIENT_WHOLE_DIGITS = 32;

  private Aggregates() {}

  static Arguments arguments(ASTNode call, ExpressionBinder rows, boolean windowed) {
    List<Expr> values = rows.bindAll(CallBinder.arguments(call));
    ASTNode withinGroup = Syntax.find(call, HiveParser.TOK_WITHIN_GROUP);
    return new Arguments(
        withinGroup == null ? values : withOrder(values, Syntax.child(withinGroup, 0), rows),
        call.getType() == HiveParser.TOK_FUNCTIONDI,
        call.getType() == HiveParser.TOK_FUNCTIONSTAR,
        windowed);
  }

  /** Hive hands WITHIN GROUP to a function as three more arguments after each of its own. */
  private static List<Expr> withOrder(List<Expr> values, ASTNode order, ExpressionBinder rows) {
    if (order.getChildCount() != values.size()) {
      throw Syntax.invalid(order, "WITHIN GROUP needs one ORDER BY term for each argument");
    }
    List<Expr> all = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      ASTNode term = Syntax.child(order, i);
      all.add(values.get(i));
      all.add(rows.bind(ExpressionBinder.sorted(term)));
      all.add(Literals.of(DirectionUtils.tokenToCode(term.getType())));
      all.add(Literals.of(NullOrdering.fromToken(Syntax.child(term, 0).getType()).getCode()));
    }
    return all;
  }

  static Expr call(
      Binder binder, AggregateFunction function, Arguments arguments, ASTNode at, Collector calls) {
    TypeInfo type = CallBinder.checking(at, function.name(), () -> function.resultType(arguments));
    if (function.implementation() == GenericUDAFSum.class
        && Types.isText(arguments.values().getFirst().type())) {
      // Up to Hive 4.0, texts that are no numbers add up to 0. Its later class gives NULL.
      Expr any =
          binder.operators().apply(">", List.of(count(binder, arguments, calls), Literals.of(0L)));
      Expr zero = binder.operators().apply("when", List.of(any, Literals.of(0.0)));
      return binder
          .operators()
          .apply("coalesce", List.of(calls.add(function, arguments, type), zero));
    }
    if (function.implementation() != GenericUDAFAverage.class
        || !(type instanceof DecimalTypeInfo average)
        || average.precision() - average.scale() > QUOTIENT_WHOLE_DIGITS
        || (arguments.windowed() && average.precision() > EXACT_QUOTIENT_DIGITS)) {
      return calls.add(function, arguments, type);
    }
    // DuckDB averages decimals as doubles. Hive's planner divides a sum by a count as well.
    AggregateFunction sum = (AggregateFunction) binder.functions().builtin("sum");

    List<Expr> parts =
        List.of(
            calls.add(sum, arguments, sum.resultType(arguments)), count(binder, arguments, calls));
    return binder.cast(binder.operators().apply("/", parts), type);
  }

  private static Expr count(Binder binder, Arguments arguments, Collector calls) {
    AggregateFunction count = (AggregateFunction) binder.functions().builtin("count");
    return calls.add(count, arguments, TypeInfoFactory.longTypeInfo);
  }
}
