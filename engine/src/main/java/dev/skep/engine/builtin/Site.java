package dev.skep.engine.builtin;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Types;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPDivide;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** What a rendering may ask about its call. */
record Site(List<Expr> arguments, TypeInfo result) {
  int count() {
    return arguments.size();
  }

  TypeInfo type(int argument) {
    return arguments.get(argument).type();
  }

  boolean is(int argument, PrimitiveCategory category) {
    return Types.category(type(argument)) == category;
  }

  /** Whether Java divides decimals to make the argument, and would round it faster than DuckDB. */
  boolean isDecimalQuotient(int argument) {
    return is(argument, PrimitiveCategory.DECIMAL)
        && Exprs.isCallOf(arguments.get(argument), GenericUDFOPDivide.class);
  }

  boolean isString(int argument) {
    return is(argument, PrimitiveCategory.STRING);
  }

  /** Whether the argument is a string that comes straight from a user's function. */
  boolean isUsersString(int argument) {
    return arguments.get(argument) instanceof Expr.Call call
        && call.function().isUserCode()
        && is(argument, PrimitiveCategory.STRING);
  }

  boolean all(Predicate<TypeInfo> test) {
    return arguments.stream().map(Expr::type).allMatch(test);
  }

  /** Whether every argument has the result's type. */
  boolean isUniform() {
    return all(result::equals);
  }

  String resultSql() {
    return DuckTypes.sql(result);
  }

  /** The text of a literal that is not NULL. */
  @Nullable String constant(int argument) {
    return arguments.get(argument) instanceof Expr.Literal(TypeInfo _, Object value)
            && value != null
        ? value.toString()
        : null;
  }

  /** The value of a whole-number literal. */
  @Nullable Long whole(int argument) {
    String text = Types.isIntegral(type(argument)) ? constant(argument) : null;
    return text == null ? null : Long.valueOf(text);
  }
}
