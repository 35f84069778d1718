package dev.skep.engine.value;

import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** A node of an expression on one thread. It is computed only when it is asked for. */
public abstract class Value implements DeferredObject {
  private final ObjectInspector inspector;

  protected Value(ObjectInspector inspector) {
    this.inspector = inspector;
  }

  public final ObjectInspector inspector() {
    return inspector;
  }

  /** The value for the current row, in an object that the next row may reuse. */
  @Override
  public abstract @Nullable Object get();

  @Override
  public final void prepare(int version) {}
}
