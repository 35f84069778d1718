package dev.skep.engine.cpp;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A native function with its arguments. Each is an address or a small number, and both travel as a
 * word on x86-64 and aarch64.
 */
final class Downcall {
  private final MethodHandle handle;
  private final long[] arguments;
  private final long result;

  /**
   * @param returned null for a function that returns nothing
   */
  Downcall(long function, @Nullable Val returned, Arena arena, long... arguments) {
    MemoryLayout[] words = new MemoryLayout[arguments.length];
    Arrays.fill(words, JAVA_LONG);
    MemorySegment room = arena.allocate(Val.MOST_BYTES, Val.ALIGNMENT);
    MethodHandle target =
        Linker.nativeLinker()
            .downcallHandle(
                MemorySegment.ofAddress(function),
                returned == null
                    ? FunctionDescriptor.ofVoid(words)
                    : FunctionDescriptor.of(returned.layout(), words));
    if (returned != null) {
      MemorySegment exact = room.asSlice(0, returned.layout());
      SegmentAllocator reuse = (_, _) -> exact;
      target = MethodHandles.dropReturn(target.bindTo(reuse));
    }
    this.handle = target.asSpreader(long[].class, arguments.length);
    this.arguments = arguments.clone();
    this.result = room.address();
  }

  /** Calls it, and gives the address of its result. */
  long call() {
    try {
      handle.invokeExact(arguments);
    } catch (Throwable failure) {
      throw new LinkageError("Could not call a native function", failure);
    }
    return result;
  }

  /** The same, with another last argument. */
  long call(long last) {
    arguments[arguments.length - 1] = last;
    return call();
  }
}
