package dev.skep.engine.function.run;

import dev.skep.engine.builtin.Shortcut;
import dev.skep.engine.function.Evaluator;
import dev.skep.engine.function.Functions;
import dev.skep.engine.function.call.Boundary;
import dev.skep.engine.function.call.JavaTable;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.TableFunction;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;

/** A table function at one call site, for one thread at a time. */
public final class Generator {
  private final Boundary boundary;
  private final Evaluator evaluator;
  private final JavaTable.Instance instance;
  private final Row row;
  private final Value[] arguments;
  private final @Nullable Shortcut shortcut;
  private final Consumer<@Nullable Object> output;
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
    this.row = row;
    JavaTable table = (JavaTable) function;
    evaluator = new Evaluator(functions, argumentTrees, row);
    boundary = table.origin.boundary().in(evaluator.task());
    instance = boundary.call(() -> table.instantiate(evaluator.values(), true));
    instance.forwardTo(output);
    this.output = output;
    arguments = evaluator.values();
    shortcut = functions.shortcut(function, argumentTrees, Values.typeOf(instance.inspector()));
    table.origin.closeLater(
        () -> {
          // Reached first only where the query stopped early and wants no more rows.
          instance.forwardTo(unwanted -> {});
          close();
        });
  }

  public StructObjectInspector inspector() {
    return instance.inspector();
  }

  /** Runs code that calls {@link #process}. */
  public void batch(Boundary.Action code) {
    try {
      evaluator.batch(
          () ->
              boundary.run(
                  () -> {
                    instance.lookAhead(row);
                    code.run();
                  }));
    } finally {
      boundary.count(calls, 0);
      calls = 0;
    }
  }

  public void process(int index) {
    evaluator.moveTo(index);
    calls++;
    try {
      if (shortcut != null && shortcut.apply(arguments) instanceof Object result) {
        output.accept(result);
      } else {
        instance.process();
      }
    } catch (Throwable thrown) {
      throw boundary.failure(thrown);
    }
  }

  /** Ends the input. The function may still forward rows. */
  public void close() {
    if (!closed) {
      closed = true;
      boundary.run(instance::close);
    }
  }
}
