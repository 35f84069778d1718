package dev.skep.engine.function;

import org.jspecify.annotations.Nullable;

/** A call of a scalar function, which runs at most once per row however often it is asked. */
final class Call extends Value {
  private final JavaScalar.Instance instance;
  private final Boundary boundary;
  private final @Nullable ClassLoader loader;
  private final Row row;
  private long stamp = -1;
  private long calls;
  private long nulls;
  private @Nullable Object result;

  Call(JavaScalar.Instance instance, Origin origin, Row row) {
    super(instance.inspector());
    this.instance = instance;
    this.boundary = origin.boundary();
    this.loader = origin.isUserCode() ? boundary.loader() : null;
    this.row = row;
  }

  @Override
  public @Nullable Object get() {
    if (stamp != row.stamp()) {
      calls++;
      try {
        // The batch runs under one loader, but a tree may mix functions from several jars.
        result =
            loader == null || loader.equals(Thread.currentThread().getContextClassLoader())
                ? instance.evaluate()
                : evaluateUnderOwnLoader();
      } catch (Throwable thrown) {
        throw boundary.failure(thrown);
      }
      if (result == null) {
        nulls++;
      }
      stamp = row.stamp();
    }
    return result;
  }

  void reportCalls() {
    boundary.count(calls, nulls);
    nulls = 0;
    calls = 0;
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
