package dev.skep.engine.cpp;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.skep.engine.value.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** The calls into the C and C++ libraries that native functions need. */
final class CRuntime {
  private static final int RTLD_NOW = 2;

  /** Words travel in registers, where a callee ignores those that it does not take. */
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private static final MemorySegment DLOPEN = function("dlopen");
  private static final MemorySegment DLERROR = function("dlerror");
  private static final MemorySegment DLSYM = function("dlsym");
  private static final MemorySegment DLCLOSE = function("dlclose");
  private static final MemorySegment FREE = function("free");

  /** DuckDB has loaded this library already. */
  private static final MemorySegment DEMANGLE =
      SymbolLookup.libraryLookup("libstdc++.so.6", Arena.global()).findOrThrow("__cxa_demangle");

  private CRuntime() {}

  /** Binds every symbol at once, since one that is found missing later ends the process. */
  static long open(String file) {
    try (Arena arena = Arena.ofConfined()) {
      long library = call(DLOPEN, arena.allocateFrom(file).address(), RTLD_NOW);
      if (library == 0) {
        throw new IllegalArgumentException(
            Memory.getString(call(DLERROR, 0, 0)).replace(file + ": ", ""));
      }
      return library;
    }
  }

  static long address(long library, String symbol) {
    try (Arena arena = Arena.ofConfined()) {
      return call(DLSYM, library, arena.allocateFrom(symbol).address());
    }
  }

  static void close(long library) {
    call(DLCLOSE, library, 0);
  }

  static void free(long address) {
    call(FREE, address, 0);
  }

  /** A symbol as C++ would declare it. One that is not mangled stays as it is. */
  static String demangle(String symbol) {
    try (Arena arena = Arena.ofConfined()) {
      long text =
          symbol.startsWith("_Z") ? call(DEMANGLE, arena.allocateFrom(symbol).address(), 0) : 0;
      String declaration = text == 0 ? symbol : Memory.getString(text);
      free(text);
      return declaration;
    }
  }

  private static long call(MemorySegment function, long first, long second) {
    try {
      return (long) CALL.invokeExact(function, first, second, 0L, 0L);
    } catch (Throwable failure) {
      throw new LinkageError("Could not call the C library", failure);
    }
  }

  private static MemorySegment function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }
}
