package dev.skep.storage;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * A hold on the file that a path led to, on Linux. User code can change a link between a check of a
 * path and its use, but not what this stands for.
 */
public final class PinnedFile implements Closeable {
  private static final int O_PATH_CLOEXEC = 0x280000;
  private static final MethodHandle OPEN =
      function("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
  private static final MethodHandle CLOSE = function("close", FunctionDescriptor.ofVoid(JAVA_INT));

  private final int descriptor;

  public PinnedFile(Path path) throws NoSuchFileException {
    try (Arena arena = Arena.ofConfined()) {
      descriptor = (int) OPEN.invokeExact(arena.allocateFrom(path.toString()), O_PATH_CLOEXEC);
    } catch (Throwable failure) {
      throw new LinkageError("Could not call the C library", failure);
    }
    if (descriptor < 0) {
      throw new NoSuchFileException(path.toString());
    }
  }

  /** The name by which to use it. */
  public Path handle() {
    return Path.of("/proc/self/fd/" + descriptor);
  }

  /** The name by which to check it. That of a pipe or a socket is not absolute. */
  public Path real() throws IOException {
    return Files.readSymbolicLink(handle());
  }

  @Override
  public void close() {
    try {
      CLOSE.invokeExact(descriptor);
    } catch (Throwable failure) {
      throw new LinkageError("Could not call the C library", failure);
    }
  }

  private static MethodHandle function(String name, FunctionDescriptor type) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
  }
}
