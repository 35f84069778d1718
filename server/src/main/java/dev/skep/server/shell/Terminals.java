package dev.skep.server.shell;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;

/** The JDK tells only whether input and output are both a terminal; this tells each apart. */
final class Terminals {
  static final int INPUT = 0;
  static final int ERRORS = 2;

  private Terminals() {}

  static boolean isTerminal(int descriptor) {
    Linker linker = Linker.nativeLinker();
    try {
      return (int)
              linker
                  .downcallHandle(
                      linker.defaultLookup().findOrThrow("isatty"),
                      FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT))
                  .invokeExact(descriptor)
          == 1;
    } catch (Throwable e) {
      throw new IllegalStateException("isatty failed", e);
    }
  }
}
