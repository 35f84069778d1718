package dev.skep.engine.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.Engine;
import dev.skep.protocol.Posix;
import dev.skep.protocol.wire.CallMarks;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Wire;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;

/**
 * The worker process. Its standard input gives the daemon's socket, a token and the file for call
 * marks, and after that the number of each task to cancel. When the input ends, the daemon is gone.
 */
public final class WorkerMain {
  private WorkerMain() {}

  public static void main(String[] arguments) {
    PrintStream errors = System.err;
    ExitDeadline.install(errors);
    HeapWatch.install(errors);
    try {
      serve();
    } catch (Throwable failure) {
      failure.printStackTrace(errors);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private static void serve() throws IOException {
    // Results print the zone's name, and Linux spells this one "Etc/UTC".
    if (ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC)) {
      TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    }
    BufferedReader control = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.setIn(new ByteArrayInputStream(new byte[0]));
    Output output = Output.capture();
    Cancellations cancellations = new Cancellations();
    Path socket = Path.of(control.readLine());
    String token = control.readLine();
    Path marks = Path.of(control.readLine());
    Thread.ofPlatform().name("skep-control").daemon().start(() -> obey(control, cancellations));

    CompletableFuture<Confs> confs = CompletableFuture.supplyAsync(Confs::new);
    CompletableFuture<Engine> engine =
        CompletableFuture.supplyAsync(
            WorkerMain::warmEngine, task -> Thread.ofPlatform().name("skep-warm-up").start(task));
    Posix.leadFamily();
    Wire wire = new Wire(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    wire.send(new Message.Hello(token));
    Wire.warmUp();
    new TaskLoop(
            engine.join(),
            new DaemonLink(wire),
            confs.join(),
            new CallMarks(marks),
            output,
            cancellations)
        .run();
  }

  private static Engine warmEngine() {
    Engine engine = new Engine();
    engine.warmUp();
    return engine;
  }

  private static void obey(BufferedReader control, Cancellations cancellations) {
    try {
      control.lines().mapToLong(Long::parseLong).forEach(cancellations::cancel);
    } finally {
      Posix.killFamily(ProcessHandle.current());
      Runtime.getRuntime().halt(0);
    }
  }
}
