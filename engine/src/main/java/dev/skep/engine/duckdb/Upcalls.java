package dev.skep.engine.duckdb;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Makes C function pointers for Java code. As with {@link Api}, one shape serves them all. */
final class Upcalls {
  private static final FunctionDescriptor SHAPE =
      FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

  private Upcalls() {}

  /** Must not throw, which would end the JVM. Arguments that C does not pass mean nothing. */
  interface Callback {
    long call(long a, long b, long c, long d, long e);
  }

  /** The same, for a C function that returns nothing. */
  interface Procedure {
    void run(long a, long b, long c, long d, long e);
  }

  static long procedure(Procedure code) {
    return function(
        (a, b, c, d, e) -> {
          code.run(a, b, c, d, e);
          return 0;
        });
  }

  /** The pointer stays valid for the life of the process. */
  static long function(Callback code) {
    try {
      MethodType type = SHAPE.toMethodType();
      MethodHandle target = MethodHandles.lookup().findVirtual(Callback.class, "call", type);
      return Linker.nativeLinker().upcallStub(target.bindTo(code), SHAPE, Arena.global()).address();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Callback.call is missing", e);
    }
  }
}
