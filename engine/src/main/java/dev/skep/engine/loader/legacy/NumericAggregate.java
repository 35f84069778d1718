package dev.skep.engine.loader.legacy;

import org.apache.hadoop.hive.ql.exec.NumericUDAFEvaluatorResolver;
import org.apache.hadoop.hive.ql.exec.UDAF;

/** Stands in for Hive's removed {@code NumericUDAF}, which reads a string argument as a double. */
@SuppressWarnings("deprecation")
public class NumericAggregate extends UDAF {
  @SuppressWarnings("this-escape")
  public NumericAggregate() {
    setResolver(new NumericUDAFEvaluatorResolver(getClass()));
  }
}
