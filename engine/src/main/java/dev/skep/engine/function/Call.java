package dev.skep.engine.function;

import dev.skep.engine.function.call.Boundary;
import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.call.TimeShares;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import java.util.function.IntUnaryOperator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** A call of a scalar function, which runs at most once per row however often it is asked. */
abstract class Call extends Value {
  final Boundary boundary;
  long calls;
  long nulls;

  /** Set where other users' functions run in the same batch. */
  TimeShares.@Nullable Share share;

  /** Its place among those functions, and during a batch the means to say that it runs. */
  int part;

  @Nullable IntUnaryOperator marker;

  Call(ObjectInspector inspector, Boundary boundary) {
    super(inspector);
    this.boundary = boundary;
  }

  static Call of(JavaScalar function, Value[] arguments, Row row) throws Exception {
    JavaScalar.Instance instance = function.instantiate(arguments, true);
    return Specialized.create(Call.class, Running.class, arguments, instance, function.origin, row);
  }

  final void reportCalls() {
    boundary.count(calls, nulls);
    nulls = 0;
    calls = 0;
  }

  static final class Running extends Call {
    private final JavaScalar.Instance instance;
    private final @Nullable ClassLoader loader;
    private final Row row;
    private long stamp = -1;
    private @Nullable Object result;

    Running(JavaScalar.Instance instance, Origin origin, Row row) {
      super(instance.inspector(), origin.boundary());
      this.instance = instance;
      this.loader = origin.isUserCode() ? boundary.loader() : null;
      this.row = row;
    }

    @Override
    public @Nullable Object get() {
      if (stamp == row.stamp()) {
        return result;
      }
      calls++;
      TimeShares.Share sampled = share != null && share.begin() ? share : null;
      IntUnaryOperator marking = marker;
      int outer = marking == null ? 0 : marking.applyAsInt(part);
      Object value;
      try {
        // The batch runs under one loader, but a tree may mix functions from several jars.
        value =
            loader == null || loader.equals(Thread.currentThread().getContextClassLoader())
                ? instance.evaluate()
                : evaluateUnderOwnLoader();
      } catch (Throwable thrown) {
        throw boundary.failure(thrown);
      } finally {
        if (sampled != null) {
          sampled.end();
        }
        if (marking != null) {
          var _ = marking.applyAsInt(outer);
        }
      }
      if (value == null) {
        nulls++;
      }
      stamp = row.stamp();
      result = value;
      return value;
    }

    private @Nullable Object evaluateUnderOwnLoader() throws Throwable {
      Thread thread = Thread.currentThread();
      ClassLoader outer = thread.getContextClassLoader();
      thread.setContextClassLoader(loader);
      try {
        return instance.evaluate();
      } finally {
        thread.setContextClassLoader(outer);
      }
    }
  }
}
