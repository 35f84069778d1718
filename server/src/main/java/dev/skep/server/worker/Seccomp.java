package dev.skep.server.worker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.skep.protocol.Posix;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/**
 * A filter of system calls, for what Landlock does not guard: files' modes and other processes'
 * limits, and in its earlier versions truncation and signals. A filter sees no paths and knows no
 * processes, so it hands the calls that depend on those to a {@link Supervisor}.
 */
final class Seccomp {
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int SET_MODE_FILTER = 1;
  private static final int NEW_LISTENER = 1 << 3;

  // Classic BPF, and the offsets in what it is shown of a call.
  private static final int LOAD = 0x20;
  private static final int AND = 0x54;
  private static final int JUMP_IF_EQUAL = 0x15;
  private static final int JUMP_IF_AT_LEAST = 0x35;
  private static final int RETURN = 0x06;
  private static final int NUMBER = 0;
  private static final int ARCHITECTURE = 4;
  private static final int ARGUMENTS = 16;
  private static final long X32_CALLS = 0x40000000;
  private static final long ALL_BITS = 0xffffffffL;

  private static final long ALLOW = 0x7fff0000;
  private static final long ASK_SUPERVISOR = 0x7fc00000;
  private static final long NOT_PERMITTED = 0x00050000 | 1;

  /** Libraries answer this by using an older call. */
  private static final long NO_SUCH_CALL = 0x00050000 | 38;

  private static final long NOT_SUPPORTED = 0x00050000 | 95;

  private static final int O_ACCMODE = 3;
  private static final int O_TRUNC = 0x200;
  private static final int F_SETOWN = 8;
  private static final int F_SETOWN_EX = 15;
  private static final int FIOSETOWN = 0x8901;
  private static final int SIOCSPGRP = 0x8902;

  private final LongStream.Builder program = LongStream.builder();

  private Seccomp() {}

  /**
   * Restricts the calling thread, and all that it starts, for good.
   *
   * @param supervised if not, the calls that a supervisor would judge are allowed
   * @return the descriptor on which those calls arrive
   */
  static int restrictThread(int landlockVersion, boolean supervised) throws IOException {
    var filter = new Seccomp();
    long judged = supervised ? ASK_SUPERVISOR : ALLOW;
    filter.refuseOtherArchitectures();
    filter.guardModes(judged);
    // A limit on CPU time kills as a signal does. The process id 0 means the caller.
    filter.when(Syscall.PRLIMIT, 0, ALL_BITS, 0, ALLOW);
    filter.on(NOT_PERMITTED, Syscall.PRLIMIT);
    if (landlockVersion < Landlock.TRUNCATE_VERSION) {
      filter.guardTruncation(judged);
    }
    if (landlockVersion < Landlock.SIGNAL_VERSION) {
      filter.guardSignals(judged);
    }
    filter.add(RETURN, ALLOW, 0, 0);
    return filter.install(supervised ? NEW_LISTENER : 0);
  }

  /** Their calls have other numbers, and would pass. */
  private void refuseOtherArchitectures() {
    add(LOAD, ARCHITECTURE, 0, 0);
    add(JUMP_IF_EQUAL, Syscall.architecture(), 0, 2);
    add(LOAD, NUMBER, 0, 0);
    add(JUMP_IF_AT_LEAST, X32_CALLS, 0, 1);
    add(RETURN, NO_SUCH_CALL, 0, 0);
  }

  private void guardModes(long judged) {
    on(judged, Syscall.CHMOD, Syscall.FCHMOD, Syscall.FCHMODAT);
    // An access control list is an extended attribute, which io_uring can set too.
    on(NOT_SUPPORTED, Syscall.SETXATTR, Syscall.LSETXATTR, Syscall.FSETXATTR);
    on(NOT_SUPPORTED, Syscall.REMOVEXATTR, Syscall.LREMOVEXATTR, Syscall.FREMOVEXATTR);
    on(
        NO_SUCH_CALL,
        Syscall.FCHMODAT2,
        Syscall.SETXATTRAT,
        Syscall.REMOVEXATTRAT,
        Syscall.IO_URING_SETUP);
    // In a detached copy of a folder, the daemon would see files under false paths.
    on(NO_SUCH_CALL, Syscall.OPEN_TREE, Syscall.OPEN_TREE_ATTR);
  }

  /**
   * O_TRUNC empties a file even if it is opened for reading, or for neither reading nor writing.
   */
  private void guardTruncation(long judged) {
    on(judged, Syscall.TRUNCATE);
    on(NO_SUCH_CALL, Syscall.OPENAT2);
    for (int flags : new int[] {O_TRUNC, O_TRUNC | O_ACCMODE}) {
      when(Syscall.OPEN, 1, O_TRUNC | O_ACCMODE, flags, NOT_PERMITTED);
      when(Syscall.OPENAT, 2, O_TRUNC | O_ACCMODE, flags, NOT_PERMITTED);
    }
  }

  private void guardSignals(long judged) {
    on(
        judged,
        Syscall.KILL,
        Syscall.TKILL,
        Syscall.TGKILL,
        Syscall.RT_SIGQUEUEINFO,
        Syscall.RT_TGSIGQUEUEINFO);
    on(NO_SUCH_CALL, Syscall.PIDFD_SEND_SIGNAL);
    // The kernel signals whichever process is named as the owner of a socket or a pipe.
    when(Syscall.FCNTL, 1, ALL_BITS, F_SETOWN, NOT_PERMITTED);
    when(Syscall.FCNTL, 1, ALL_BITS, F_SETOWN_EX, NOT_PERMITTED);
    when(Syscall.IOCTL, 1, ALL_BITS, FIOSETOWN, NOT_PERMITTED);
    when(Syscall.IOCTL, 1, ALL_BITS, SIOCSPGRP, NOT_PERMITTED);
  }

  private void on(long outcome, Syscall... calls) {
    for (Syscall call : calls) {
      when(call, 0, 0, 0, outcome);
    }
  }

  /** Decides a call if the masked low word of an argument has the value. The first rule holds. */
  private void when(Syscall call, int argument, long mask, long value, long outcome) {
    if (call.number >= 0) {
      add(LOAD, NUMBER, 0, 0);
      add(JUMP_IF_EQUAL, call.number, 0, 4);
      add(LOAD, ARGUMENTS + (long) Long.BYTES * argument, 0, 0);
      add(AND, mask, 0, 0);
      add(JUMP_IF_EQUAL, value, 0, 1);
      add(RETURN, outcome, 0, 0);
    }
  }

  private void add(long code, long operand, long skipIfTrue, long skipIfFalse) {
    program.add(code | skipIfTrue << 16 | skipIfFalse << 24 | operand << 32);
  }

  private int install(int flags) throws IOException {
    long[] instructions = program.build().toArray();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment filter =
          arena.allocateFrom(
              JAVA_LONG,
              instructions.length,
              arena.allocateFrom(JAVA_LONG, instructions).address());
      Posix.call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
      int result =
          Posix.call(
              "syscall", Syscall.SECCOMP.number, SET_MODE_FILTER, flags, filter.address(), 0);
      if (result < 0) {
        throw new IOException("The kernel refused a seccomp filter");
      }
      return result;
    }
  }
}
