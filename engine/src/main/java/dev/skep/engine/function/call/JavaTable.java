package dev.skep.engine.function.call;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.TableFunction;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.jspecify.annotations.Nullable;

/** A table function of any kind. A kind need only say how to make an instance. */
public abstract class JavaTable extends JavaFunction implements TableFunction {
  public JavaTable(Origin origin, @Nullable Object variant) {
    super(origin, variant);
  }

  /** The function at one call site, on one thread. */
  public interface Instance {
    StructObjectInspector inspector();

    /** The output must copy the rows that it takes. */
    void forwardTo(Consumer<@Nullable Object> output);

    /** Comes before the rows of a batch are processed, which it may visit beforehand. */
    default void lookAhead(Row batch) throws IOException {}

    /** Makes the rows for the arguments' current row. */
    void process() throws Throwable;

    /** Ends the input, which may make further rows. */
    void close() throws Exception;
  }

  /**
   * @param running false where only the rows' type is wanted
   */
  public abstract Instance instantiate(Value[] arguments, boolean running) throws Exception;

  @Override
  public final StructTypeInfo rowType(List<Expr> arguments) {
    Value[] values = Values.placeholders(arguments);
    return origin
        .boundary()
        .check(() -> (StructTypeInfo) Values.typeOf(instantiate(values, false).inspector()));
  }
}
