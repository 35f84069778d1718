package dev.skep.server.worker;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.skep.protocol.Posix;
import dev.skep.storage.PinnedFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Judges the system calls that {@link Seccomp} hands over from one worker and all that it starts.
 * It makes a change to a file itself, because the caller could swap the path after a check.
 *
 * @param listener the descriptor on which the calls arrive
 */
record Supervisor(int listener, long worker, Reach reach) implements Runnable {
  // The kernel's seccomp_notif and seccomp_notif_resp.
  private static final long RECEIVE = 0xc0502100L;
  private static final long SEND = 0xc0182101L;
  private static final int CALL_WORDS = 10;
  private static final int ANSWER_WORDS = 3;

  private static final short POLLIN = 1;
  private static final int AT_FDCWD = -100;
  private static final int PATH_MAX = 4096;

  private enum Verdict {
    DONE(0, 0),
    PROCEED(0, 1),
    NOT_PERMITTED(-1, 0),
    NO_SUCH_FILE(-2, 0),
    NO_SUCH_PROCESS(-3, 0);

    private final int error;
    private final int flags;

    Verdict(int error, int flags) {
      this.error = error;
      this.flags = flags;
    }
  }

  private interface FileChange {
    void apply(Path file) throws IOException;
  }

  /** Returns when the last of those processes has ended. */
  @Override
  public void run() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment poll = arena.allocateFrom(JAVA_INT, listener, POLLIN);
      MemorySegment call = arena.allocate(JAVA_LONG, CALL_WORDS);
      MemorySegment answer = arena.allocate(JAVA_LONG, ANSWER_WORDS);
      while (Posix.call("poll", poll.address(), 1, -1, 0, 0) < 0
          || (poll.getAtIndex(JAVA_SHORT, 3) & POLLIN) != 0) {
        if (Posix.call("ioctl", listener, RECEIVE, call.fill((byte) 0).address(), 0, 0) == 0) {
          Verdict verdict =
              judge(
                  call.getAtIndex(JAVA_INT, 2),
                  Syscall.of(call.getAtIndex(JAVA_INT, 4)),
                  call.asSlice(4 * Long.BYTES).toArray(JAVA_LONG));
          answer.setAtIndex(JAVA_LONG, 0, call.getAtIndex(JAVA_LONG, 0));
          answer.setAtIndex(JAVA_INT, 4, verdict.error);
          answer.setAtIndex(JAVA_INT, 5, verdict.flags);
          Posix.call("ioctl", listener, SEND, answer.address(), 0, 0);
        }
      }
    } finally {
      Posix.call("close", listener, 0, 0, 0, 0);
    }
  }

  private Verdict judge(int thread, Syscall call, long[] arguments) {
    Path caller = Path.of("/proc/" + thread);
    int first = (int) arguments[0];
    try {
      return switch (call) {
        case CHMOD -> change(named(caller, AT_FDCWD, arguments[0]), chmod(arguments[1]));
        case FCHMOD -> change(caller.resolve("fd/" + first), chmod(arguments[1]));
        case FCHMODAT -> change(named(caller, first, arguments[1]), chmod(arguments[2]));
        case TRUNCATE -> change(named(caller, AT_FDCWD, arguments[0]), truncate(arguments[1]));
        default -> signal(first);
      };
    } catch (NoSuchFileException _) {
      return Verdict.NO_SUCH_FILE;
    } catch (IOException | RuntimeException _) {
      return Verdict.NOT_PERMITTED;
    }
  }

  /** The target is a process or a thread, the caller's group (0), all (-1), or another group. */
  private Verdict signal(long target) {
    long id = Math.abs(target);
    if (id == 0 || Files.exists(Path.of("/proc/" + worker + "/task/" + id))) {
      return Verdict.PROCEED;
    }
    Optional<ProcessHandle> process = ProcessHandle.of(id);
    if (process.isEmpty()) {
      return Verdict.NO_SUCH_PROCESS;
    }
    // A worker inherits its orphaned descendants, so it stays their ancestor.
    while (process.isPresent() && process.get().pid() != worker) {
      process = process.get().parent();
    }
    return process.isPresent() ? Verdict.PROCEED : Verdict.NOT_PERMITTED;
  }

  private Verdict change(Path path, FileChange change) throws IOException {
    try (var file = new PinnedFile(path)) {
      if (!reach.mayChange(file.real())) {
        return Verdict.NOT_PERMITTED;
      }
      change.apply(file.handle());
      return Verdict.DONE;
    }
  }

  private static FileChange chmod(long mode) {
    return file -> {
      // A daemon that runs as root could do more than its workers.
      if (!Files.getOwner(file).equals(Files.getOwner(Path.of("/proc/self")))) {
        throw new IOException("not the owner");
      }
      Files.setAttribute(file, "unix:mode", (int) mode);
    };
  }

  private static FileChange truncate(long length) {
    return file -> {
      try (Arena arena = Arena.ofConfined()) {
        if (Posix.call("truncate", arena.allocateFrom(file.toString()).address(), length, 0, 0, 0)
            < 0) {
          throw new IOException("cannot truncate");
        }
      }
    };
  }

  /** The path at an address of the caller's memory, as the daemon must spell it. */
  private static Path named(Path caller, int folder, long address) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(PATH_MAX + 1).limit(PATH_MAX);
    try (FileChannel memory = FileChannel.open(caller.resolve("mem"))) {
      memory.read(bytes, address);
    }
    String name = MemorySegment.ofArray(bytes.array()).getString(0);
    if (name.isEmpty()) {
      throw new NoSuchFileException(name);
    }
    return caller
        .resolve(folder == AT_FDCWD ? "cwd" : "fd/" + folder)
        .resolve(name.replaceFirst("^/proc/(thread-)?self/", caller + "/"));
  }
}
