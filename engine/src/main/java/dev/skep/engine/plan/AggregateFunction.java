package dev.skep.engine.plan;

import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** A function from many rows to one value. */
public non-sealed interface AggregateFunction extends Function {
  /** Checks the call as {@link ScalarFunction#resultType} does. */
  TypeInfo resultType(Arguments arguments);

  /**
   * How an aggregate is called. DuckDB removes the duplicates for DISTINCT.
   *
   * @param star for {@code f(*)}, which has no values
   * @param windowed whether it stands before OVER
   */
  record Arguments(List<Expr> values, boolean distinct, boolean star, boolean windowed) {
    public Arguments withValues(List<Expr> others) {
      return new Arguments(others, distinct, star, windowed);
    }
  }
}
