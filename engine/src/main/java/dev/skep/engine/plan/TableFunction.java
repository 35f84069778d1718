package dev.skep.engine.plan;

import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;

/** A function from one row's values to any number of rows. */
public non-sealed interface TableFunction extends Function {
  /** Checks the call as {@link ScalarFunction#resultType} does, and gives the output's columns. */
  StructTypeInfo rowType(List<Expr> arguments);

  /** Whether rows may still come after the last input row. */
  boolean mayForwardOnClose();
}
