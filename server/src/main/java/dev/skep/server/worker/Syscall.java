package dev.skep.server.worker;

import java.util.Arrays;

/** The system calls that {@link Seccomp} restricts, by their numbers on x86-64 and on AArch64. */
enum Syscall {
  OPEN(2, -1),
  OPENAT(257, 56),
  OPENAT2(437, 437),
  OPEN_TREE(428, 428),
  OPEN_TREE_ATTR(467, 467),
  TRUNCATE(76, 45),
  CHMOD(90, -1),
  FCHMOD(91, 52),
  FCHMODAT(268, 53),
  FCHMODAT2(452, 452),
  SETXATTR(188, 5),
  LSETXATTR(189, 6),
  FSETXATTR(190, 7),
  SETXATTRAT(463, 463),
  REMOVEXATTR(197, 14),
  LREMOVEXATTR(198, 15),
  FREMOVEXATTR(199, 16),
  REMOVEXATTRAT(466, 466),
  KILL(62, 129),
  TKILL(200, 130),
  TGKILL(234, 131),
  RT_SIGQUEUEINFO(129, 138),
  RT_TGSIGQUEUEINFO(297, 240),
  PIDFD_SEND_SIGNAL(424, 424),
  FCNTL(72, 25),
  IOCTL(16, 29),
  PRLIMIT(302, 261),
  IO_URING_SETUP(425, 425),
  SECCOMP(317, 277);

  /** Negative where this processor lacks the call. */
  final int number;

  Syscall(int intel, int arm) {
    number = isArm() ? arm : intel;
  }

  /** The kernel's code for this processor's 64-bit calls. */
  static long architecture() {
    return isArm() ? 0xc00000b7L : 0xc000003eL;
  }

  static Syscall of(int number) {
    return Arrays.stream(values()).filter(call -> call.number == number).findAny().orElseThrow();
  }

  private static boolean isArm() {
    return System.getProperty("os.arch").equals("aarch64");
  }
}
