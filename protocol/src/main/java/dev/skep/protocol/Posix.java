package dev.skep.protocol;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The few C library calls about processes that the JDK does not offer. */
public final class Posix {
  private static final int SIGKILL = 9;
  // These numbers are Linux's.
  private static final int SIGCONT = 18;
  private static final int SIGSTOP = 19;
  private static final int PR_SET_PDEATHSIG = 1;

  private static final int WNOHANG = 1;
  private static final int PR_SET_CHILD_SUBREAPER = 36;

  /** Words travel in registers, where a callee ignores those that it does not take. */
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private static final MemorySegment WAITPID = function("waitpid");

  private Posix() {}

  public static boolean isLinux() {
    return System.getProperty("os.name").equals("Linux");
  }

  /** The JDK tells only whether input and output are both a terminal. */
  public static boolean isTerminal(int descriptor) {
    return call("isatty", descriptor, 0, 0, 0, 0) == 1;
  }

  /** Makes this process lead a group of its own and, on Linux, inherit its orphaned descendants. */
  public static void leadFamily() {
    call("setsid", 0, 0, 0, 0, 0);
    if (isLinux()) {
      call("prctl", PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    }
  }

  /** Kills a process that has called {@link #leadFamily}, with all that it started. */
  public static void killFamily(ProcessHandle leader) {
    leader.descendants().forEach(ProcessHandle::destroyForcibly);
    call("kill", -leader.pid(), SIGKILL, 0, 0, 0);
  }

  /**
   * On Linux, stops or resumes a process that has called {@link #resumeWhenOrphaned}, with all that
   * it started.
   */
  public static void pauseFamily(ProcessHandle leader, boolean paused) {
    if (isLinux()) {
      int signal = paused ? SIGSTOP : SIGCONT;
      call("kill", leader.pid(), signal, 0, 0, 0);
      leader.descendants().forEach(each -> call("kill", each.pid(), signal, 0, 0, 0));
    }
  }

  /** Keeps this process from staying paused for ever, should its parent be killed. */
  public static void resumeWhenOrphaned() {
    if (isLinux()) {
      call("prctl", PR_SET_PDEATHSIG, SIGCONT, 0, 0, 0);
    }
  }

  /** Collects the children that have ended, and says whether any still run. */
  public static boolean hasChildren() {
    int result;
    do {
      result = call(WAITPID, -1, 0, WNOHANG, 0, 0);
    } while (result > 0);
    return result == 0;
  }

  /** Calls a function that takes up to five integers or addresses and returns an int. */
  public static int call(String name, long a, long b, long c, long d, long e) {
    return call(function(name), a, b, c, d, e);
  }

  private static int call(MemorySegment function, long a, long b, long c, long d, long e) {
    try {
      return (int) (long) CALL.invokeExact(function, a, b, c, d, e);
    } catch (Throwable failure) {
      throw new LinkageError("Could not call the C library", failure);
    }
  }

  private static MemorySegment function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }
}
