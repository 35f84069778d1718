package dev.skep.engine.bind;

import dev.skep.engine.builtin.own.TimestampSeconds;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.plan.Types;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.udf.UDFToBoolean;
import org.apache.hadoop.hive.ql.udf.UDFToByte;
import org.apache.hadoop.hive.ql.udf.UDFToDouble;
import org.apache.hadoop.hive.ql.udf.UDFToFloat;
import org.apache.hadoop.hive.ql.udf.UDFToInteger;
import org.apache.hadoop.hive.ql.udf.UDFToLong;
import org.apache.hadoop.hive.ql.udf.UDFToShort;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNegative;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Makes typed calls, and folds those on constants. It converts no argument: Operators does. */
final class Calls {
  private static final Set<Class<?>> NUMBER_CASTS =
      Set.of(
          UDFToBoolean.class,
          UDFToByte.class,
          UDFToShort.class,
          UDFToInteger.class,
          UDFToLong.class,
          UDFToFloat.class,
          UDFToDouble.class);

  private static final int MOST_COPIED_NODES = 200;

  private final Functions functions;
  private final Columns columns;
  private final Set<Expr> computed = Collections.newSetFromMap(new IdentityHashMap<>());

  Calls(Functions functions, Columns columns) {
    this.functions = functions;
    this.columns = columns;
  }

  ScalarFunction function(String builtin) {
    return (ScalarFunction) functions.builtin(builtin);
  }

  Expr builtin(String name, List<Expr> arguments) {
    return call(function(name), arguments);
  }

  Expr call(ScalarFunction function, List<Expr> arguments) {
    TypeInfo type = function.resultType(arguments);
    if (NUMBER_CASTS.contains(function.implementation())
        && arguments.getFirst().type().equals(TypeInfoFactory.timestampTypeInfo)) {
      return cast(seconds(arguments, Types.isIntegral(type)), type);
    }
    return call(function, arguments, type);
  }

  private Expr seconds(List<Expr> timestamp, boolean whole) {
    Class<?> kind = whole ? TimestampSeconds.Whole.class : TimestampSeconds.Fractional.class;
    Expr seconds = call((ScalarFunction) functions.internal("seconds", kind), timestamp);
    // A decimal that is too large for its target becomes NULL, where a bigint would wrap.
    return whole ? cast(seconds, TypeInfoFactory.getDecimalTypeInfo(18, 0)) : seconds;
  }

  /** A call whose type is known already. */
  Expr call(ScalarFunction function, List<Expr> arguments, TypeInfo type) {
    Expr call = new Expr.Call(function, List.copyOf(arguments), type);
    return function.isDeterministic() && !function.isStateful() ? fold(call) : call;
  }

  /** The value, where all operands are literals. A call that throws may never be reached. */
  Expr fold(Expr expr) {
    List<Expr> operands = Exprs.children(expr);
    if (!operands.stream().allMatch(Expr.Literal.class::isInstance)) {
      return expr;
    }
    try {
      Expr value = new Expr.Literal(expr.type(), functions.evaluate(expr).value());
      if (!Exprs.isCallOf(expr, GenericUDFOPNegative.class) || !isWritten(operands.getFirst())) {
        computed.add(value);
      }
      return value;
    } catch (SkepException e) {
      if (e.code() != ErrorCode.FUNCTION_FAILED) {
        throw e;
      }
      return expr;
    }
  }

  /**
   * Whether it is a literal in the text, or a cast of one. Hive types {@code 2} and {@code 1 + 1}
   * differently.
   */
  boolean isWritten(Expr expr) {
    return expr instanceof Expr.Literal && !computed.contains(expr);
  }

  Expr cast(Expr value, TypeInfo type) {
    if (value.type().equals(type)) {
      return value;
    }
    if (Types.isVoid(value.type()) && Exprs.isPure(value)) {
      return new Expr.Literal(type, null);
    }
    Expr cast = call(functions.cast(type), List.of(value));
    if (isWritten(value)) {
      computed.remove(cast);
    }
    return cast;
  }

  /** The same as {@link #let(Expr, UnaryOperator)}, for several values. */
  Expr let(List<Expr> values, Function<List<Expr>, Expr> body) {
    if (values.isEmpty()) {
      return body.apply(List.of());
    }
    return let(
        values.getFirst(),
        first ->
            let(
                values.subList(1, values.size()),
                rest -> body.apply(Stream.concat(Stream.of(first), rest.stream()).toList())));
  }

  /** A body that may use the value several times, without repeating the calls in it. */
  Expr let(Expr value, UnaryOperator<Expr> body) {
    // Copies of a large value would multiply with each further level.
    if (Exprs.isPure(value)
        && (Exprs.size(value) <= MOST_COPIED_NODES || Exprs.hasSubquery(value))) {
      return body.apply(value);
    }
    Column variable = columns.create(value.type());
    return new Expr.Let(variable, value, body.apply(new Expr.Ref(variable)));
  }
}
