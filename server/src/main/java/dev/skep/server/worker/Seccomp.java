package dev.skep.server.worker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.skep.protocol.Posix;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Closes a way past Landlock: a process may lower the resource limits of any other of its account,
 * and a limit on CPU time kills as a signal does.
 */
final class Seccomp {
  private static final int PR_SET_SECCOMP = 22;
  private static final int MODE_FILTER = 2;

  // Classic BPF, and the offsets in what it is shown of a call.
  private static final int LOAD = 0x20;
  private static final int JUMP_IF_EQUAL = 0x15;
  private static final int RETURN = 0x06;
  private static final int NUMBER = 0;
  private static final int ARCHITECTURE = 4;
  private static final int FIRST_ARGUMENT = 16;
  private static final long ALLOW = 0x7fff0000;
  private static final long FAIL_WITH_EPERM = 0x00050001;

  private record Call(long architecture, long number) {}

  /** {@code prlimit64} on x86-64, x32, i386, AArch64 and ARM. */
  private static final List<Call> PRLIMIT =
      List.of(
          new Call(0xc000003eL, 302),
          new Call(0xc000003eL, 0x40000000 | 302),
          new Call(0x40000003L, 340),
          new Call(0xc00000b7L, 261),
          new Call(0x40000028L, 369));

  private Seccomp() {}

  /** Leaves the calling thread, and all that it starts, only its own limits. Follows Landlock. */
  static void restrictThread() throws IOException {
    long[] program =
        LongStream.concat(
                PRLIMIT.stream().flatMapToLong(Seccomp::refuseUnlessForItself),
                LongStream.of(instruction(RETURN, ALLOW, 0, 0)))
            .toArray();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment filter =
          arena.allocateFrom(
              JAVA_LONG, program.length, arena.allocateFrom(JAVA_LONG, program).address());
      if (Posix.call("prctl", PR_SET_SECCOMP, MODE_FILTER, filter.address(), 0, 0) < 0) {
        throw new IOException("The kernel refused a seccomp filter");
      }
    }
  }

  /** The process id 0 means the caller. Each jump skips to the end of these instructions. */
  private static LongStream refuseUnlessForItself(Call call) {
    return LongStream.of(
        instruction(LOAD, ARCHITECTURE, 0, 0),
        instruction(JUMP_IF_EQUAL, call.architecture(), 0, 5),
        instruction(LOAD, NUMBER, 0, 0),
        instruction(JUMP_IF_EQUAL, call.number(), 0, 3),
        instruction(LOAD, FIRST_ARGUMENT, 0, 0),
        instruction(JUMP_IF_EQUAL, 0, 1, 0),
        instruction(RETURN, FAIL_WITH_EPERM, 0, 0));
  }

  private static long instruction(long code, long operand, long skipIfTrue, long skipIfFalse) {
    return code | skipIfTrue << 16 | skipIfFalse << 24 | operand << 32;
  }
}
