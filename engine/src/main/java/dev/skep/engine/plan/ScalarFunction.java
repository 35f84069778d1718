package dev.skep.engine.plan;

import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** A function from one row's values to one value. */
public non-sealed interface ScalarFunction extends Function {
  /**
   * Checks the arguments, of which the literals count as constants, and gives the result's type. A
   * refusal has one of the three argument error codes and the function's own words.
   */
  TypeInfo resultType(List<Expr> arguments);

  /** False where the class says so, as {@code rand} does. */
  boolean isDeterministic();

  /** Whether it must see every row, in order, on one instance. */
  boolean isStateful();

  /**
   * Whether a call costs so much, and its values so little room, that it should take many chunks at
   * once.
   */
  default boolean wantsLongBatches() {
    return false;
  }
}
