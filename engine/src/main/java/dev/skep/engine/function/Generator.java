package dev.skep.engine.function;

import dev.skep.engine.plan.Expr;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;

/** A table function at one call site, for one thread at a time. */
public final class Generator {
  private final Boundary boundary;
  private final Evaluator evaluator;
  private final Value[] arguments;
  private final @Nullable Object[] values;
  private final GenericUDTF udtf;
  private final StructObjectInspector inspector;
  private long calls;
  private boolean closed;

  /**
   * @param output takes each forwarded row, and must copy it
   */
  public Generator(
      Functions functions,
      TableFunction function,
      List<Expr> argumentTrees,
      Row row,
      Consumer<@Nullable Object> output) {
    Origin origin = ((GenericTable) function).origin;
    boundary = origin.boundary();
    evaluator = new Evaluator(functions, argumentTrees, row);
    arguments = evaluator.values();
    values = new Object[arguments.length];
    udtf = boundary.call(() -> origin.newInstance(GenericUDTF.class));
    inspector =
        boundary.call(
            () -> {
              origin.configure(udtf, GenericUDTF.class, udtf::configure);
              StructObjectInspector rows = GenericTable.initialize(udtf, arguments);
              udtf.setCollector(output::accept);
              return rows;
            });
    origin.closeLater(
        () -> {
          // Reached first only where the query stopped early and wants no more rows.
          udtf.setCollector(unwanted -> {});
          close();
        });
  }

  public StructObjectInspector inspector() {
    return inspector;
  }

  /** Runs code that calls {@link #process}. */
  public void batch(Boundary.Action code) {
    evaluator.batch(() -> boundary.run(code));
    boundary.count(calls);
    calls = 0;
  }

  public void process(int row) throws HiveException {
    evaluator.moveTo(row);
    for (int i = 0; i < arguments.length; i++) {
      values[i] = arguments[i].get();
    }
    calls++;
    udtf.process(values);
  }

  /** Ends the input. The function may still forward rows. */
  public void close() {
    if (!closed) {
      closed = true;
      boundary.run(udtf::close);
    }
  }
}
