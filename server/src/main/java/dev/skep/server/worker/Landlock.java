package dev.skep.server.worker;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.skep.protocol.Posix;
import dev.skep.storage.PathPolicy.Access;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;

/** Linux's Landlock, by which a thread gives up rights for itself and all that it starts. */
final class Landlock {
  /** The first version that can keep a process from signalling others. */
  static final int SIGNAL_VERSION = 6;

  /** The first version that guards truncation. */
  static final int TRUNCATE_VERSION = 3;

  private static final int CREATE_RULESET = 444;
  private static final int ADD_RULE = 445;
  private static final int RESTRICT_SELF = 446;
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int O_PATH_CLOEXEC = 0x280000;

  private static final int CAPABILITY_VERSION = 0x20080522;

  /** Lets a server that runs as root, as in a container, use data that other accounts own. */
  private static final int CAP_DAC_OVERRIDE = 1 << 1;

  private static final long EXECUTE = 1;
  private static final long WRITE_FILE = 1 << 1;
  private static final long READ_FILE = 1 << 2;
  private static final long READ_DIR = 1 << 3;
  private static final long MAKE_DEVICES = 1 << 6 | 1 << 11;
  private static final long REFER = 1 << 13;
  private static final long TRUNCATE = 1 << 14;
  private static final long ALL = (TRUNCATE << 1) - 1;
  private static final long ON_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
  private static final long SCOPE_SIGNAL = 1 << 1;

  private Landlock() {}

  /**
   * The kernel's version of Landlock, or 0 where there is none. Tests can have it taken for an
   * earlier one.
   */
  static int version() {
    return Posix.isLinux()
        ? Math.clamp(
            Posix.call("syscall", CREATE_RULESET, 0, 0, 1, 0),
            0,
            Integer.getInteger("skep.landlock.max", Integer.MAX_VALUE))
        : 0;
  }

  /** Restricts the calling thread for good. A path that is gone gets no rule. */
  static void restrictThread(int version, Map<Path, Access> rules) throws IOException {
    long handled = ALL & ~(version < 2 ? REFER : 0) & ~(version < TRUNCATE_VERSION ? TRUNCATE : 0);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes =
          arena.allocateFrom(JAVA_LONG, handled, 0, version < SIGNAL_VERSION ? 0 : SCOPE_SIGNAL);
      int ruleset =
          check(
              Posix.call(
                  "syscall", CREATE_RULESET, attributes.address(), attributes.byteSize(), 0, 0),
              "create its rules");
      try {
        rules.forEach((path, access) -> allow(arena, ruleset, path, rights(access) & handled));
        dropCapabilities(arena);
        check(Posix.call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "drop privileges");
        check(Posix.call("syscall", RESTRICT_SELF, ruleset, 0, 0, 0), "apply its rules");
      } finally {
        Posix.call("close", ruleset, 0, 0, 0, 0);
      }
    }
  }

  private static long rights(Access access) {
    return switch (access) {
      case NONE -> 0;
      case READ_UNLISTED -> READ_FILE;
      case READ_BY_CODE, READ -> EXECUTE | READ_FILE | READ_DIR;
      case WRITE -> ALL & ~MAKE_DEVICES;
    };
  }

  /** Root's capabilities pass Landlock by, to other processes' environments for one. */
  private static void dropCapabilities(Arena arena) throws IOException {
    MemorySegment header = arena.allocateFrom(JAVA_INT, CAPABILITY_VERSION, 0);
    // The effective, permitted and inheritable sets: their low words, and then their high words.
    MemorySegment sets = arena.allocate(JAVA_INT, 6);
    check(Posix.call("capget", header.address(), sets.address(), 0, 0, 0), "read capabilities");
    int kept = sets.get(JAVA_INT, 0) & CAP_DAC_OVERRIDE;
    MemorySegment fewer = arena.allocateFrom(JAVA_INT, kept, kept, 0, 0, 0, 0);
    check(Posix.call("capset", header.address(), fewer.address(), 0, 0, 0), "drop capabilities");
  }

  /** A rule that the kernel rejects, such as one for a link, allows nothing. */
  private static void allow(Arena arena, int ruleset, Path path, long rights) {
    int noFollow = System.getProperty("os.arch").matches("aarch64|ppc.*") ? 0x8000 : 0x20000;
    int file =
        Posix.call(
            "open",
            arena.allocateFrom(path.toString()).address(),
            O_PATH_CLOEXEC | noFollow,
            0,
            0,
            0);
    if (file >= 0) {
      MemorySegment rule = arena.allocate(JAVA_LONG, 2);
      rule.set(
          JAVA_LONG,
          0,
          Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) ? rights : rights & ON_FILES);
      rule.set(JAVA_INT, Long.BYTES, file);
      Posix.call("syscall", ADD_RULE, ruleset, 1, rule.address(), 0);
      Posix.call("close", file, 0, 0, 0, 0);
    }
  }

  private static int check(int result, String step) throws IOException {
    if (result < 0) {
      throw new IOException("Landlock could not " + step);
    }
    return result;
  }
}
