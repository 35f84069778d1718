package dev.skep.engine.loader.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.engine.context.ForeignFailure;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.Posix;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.commons.lang3.StringUtils;

/** One Python process that runs {@code skep_host.py}. One thread at a time may use it. */
final class Interpreter {
  private static final List<String> MODULES = List.of("skep_values", "skep_columns", "skep_host");

  /** The modules come in the environment, where no function's file can take their place. */
  private static final String START =
      """
      import sys
      sys.path[:] = filter(None, sys.path)
      import os, types
      for name in sys.argv.pop(1).split():
          module = sys.modules[name] = types.ModuleType(name)
          exec(compile(os.environ.pop(name), "<skep>", "exec"), module.__dict__)
      module.serve()""";

  private static final byte FAILED = 1;
  private static final byte SPOILED = 2;
  private static final int MOST_REPLY_BYTES = 1 << 30;
  private static final int TAIL_CHARACTERS = 2048;
  private static final Duration GRACE = Duration.ofSeconds(1);

  /** Follows a statement's last print. No text in UTF-8 has this byte. */
  private static final byte END_OF_PRINTS = (byte) 0xFF;

  private final Process process;
  private final DataInputStream replies;
  private final Thread printer;
  private final Semaphore printed = new Semaphore(0);
  private volatile String tail = "";
  private volatile boolean killed;

  /**
   * @param archives the folders in {@code folder} that hold modules, or a packed environment
   */
  Interpreter(Path folder, List<Path> archives) throws IOException {
    String program =
        archives.stream()
            .map(archive -> archive.resolve("bin/python"))
            .filter(Files::exists)
            .findFirst()
            .map(Path::toString)
            .orElse(System.getProperty("skep.python.program", "python3"));
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "-u",
                "-B",
                "-c",
                START,
                String.join(" ", MODULES),
                System.getProperty("skep.python.memory", "-1"),
                folder.toString()));
    archives.forEach(archive -> command.add(archive.toString()));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    // Each core has an interpreter of its own, and all of them must hash alike.
    builder
        .environment()
        .putAll(
            Map.of(
                "OMP_NUM_THREADS",
                "1",
                "OPENBLAS_NUM_THREADS",
                "1",
                "PYTHONHASHSEED",
                "0",
                "PYTHONUTF8",
                "1"));
    for (String module : MODULES) {
      builder
          .environment()
          .put(
              module,
              Resources.toString(Resources.getResource(Interpreter.class, module + ".py"), UTF_8));
    }
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "This function needs Python 3.9 or later, and the server cannot start %s. Install Python, or name it in the setting worker.python."
              .formatted(program),
          e);
    }
    replies = new DataInputStream(process.getInputStream());
    printer = Thread.ofPlatform().name("skep-python").daemon().unstarted(this::passPrintsOn);
    printer.setContextClassLoader(null);
    printer.start();
  }

  /** Sends a request, and gives the answer. Throws what the function threw. */
  ByteBuffer exchange(List<ByteBuffer> request) {
    ByteBuffer reply;
    try {
      OutputStream out = process.getOutputStream();
      for (ByteBuffer part : request) {
        out.write(part.array(), part.arrayOffset(), part.position());
      }
      out.flush();
      int length = Integer.reverseBytes(replies.readInt());
      if (length < 1 || length > MOST_REPLY_BYTES) {
        kill();
        throw new ForeignFailure("the results of one batch of rows take more than 1 GiB");
      }
      reply = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
      replies.readFully(reply.array());
    } catch (IOException _) {
      throw death();
    }
    byte status = reply.get();
    if (status == SPOILED) {
      kill();
    }
    if (status >= FAILED) {
      throw new ForeignFailure(UTF_8.decode(reply).toString());
    }
    return reply;
  }

  /** Has it forget the statement, and waits for the statement's prints. Tells if it can go on. */
  boolean reset() {
    try {
      printed.drainPermits();
      exchange(List.of(ByteBuffer.allocate(Integer.BYTES).putInt(0)));
      boolean flushed = Uninterruptibles.tryAcquireUninterruptibly(printed, GRACE);
      tail = "";
      return flushed;
    } catch (ForeignFailure _) {
      return false;
    }
  }

  boolean isAlive() {
    return !killed && process.isAlive();
  }

  long pid() {
    return process.pid();
  }

  /** Safe on any thread. */
  void kill() {
    killed = true;
    Posix.killFamily(process.toHandle());
    process.toHandle().destroyForcibly();
  }

  /** Kills it, and returns once what it printed is in the log. */
  void close() {
    kill();
    Uninterruptibles.joinUninterruptibly(printer, GRACE);
    process.destroyForcibly().onExit().join();
  }

  private ForeignFailure death() {
    Uninterruptibles.joinUninterruptibly(printer, GRACE);
    close();
    String last = tail.strip();
    return new ForeignFailure(
        "Python ended with exit code %d.".formatted(process.exitValue())
            + (last.isEmpty() ? "" : " The end of its output:\n" + last));
  }

  private void passPrintsOn() {
    byte[] bytes = new byte[8192];
    try (InputStream prints = process.getErrorStream()) {
      for (int count; (count = prints.read(bytes)) > 0; ) {
        boolean ends = bytes[count - 1] == END_OF_PRINTS;
        int length = ends ? count - 1 : count;
        System.err.write(bytes, 0, length);
        keep(new String(bytes, 0, length, UTF_8));
        if (ends) {
          printed.release();
        }
      }
    } catch (IOException e) {
      keep("\n(the rest could not be read: " + e.getMessage() + ")");
    }
  }

  private void keep(String text) {
    String all = tail + text;
    tail = StringUtils.right(all, TAIL_CHARACTERS);
  }
}
