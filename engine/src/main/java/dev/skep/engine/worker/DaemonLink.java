package dev.skep.engine.worker;

import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Request;
import dev.skep.protocol.wire.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/**
 * The worker's end of the socket. A socket closes if an interrupted thread uses it, and functions
 * do leave threads interrupted, so each use sets the flag aside.
 */
final class DaemonLink {
  private interface Use {
    Message run() throws IOException;
  }

  private final Wire wire;

  DaemonLink(Wire wire) {
    this.wire = wire;
  }

  void send(Message message) {
    uninterrupted(
        () -> {
          wire.send(message);
          return message;
        });
  }

  /** Leaves the message to go with the next one that is sent. */
  void queue(Message message) {
    uninterrupted(
        () -> {
          wire.queue(message);
          return message;
        });
  }

  Message next() {
    return uninterrupted(wire::receive);
  }

  synchronized <R> Optional<R> ask(Request<R> request) {
    send(new Message.Ask(request));
    Message.Answer answer = (Message.Answer) next();
    if (answer.failure() != null) {
      throw answer.failure().toException();
    }
    return Optional.ofNullable(Wire.fromTree(answer.value(), request.answerType()));
  }

  private static Message uninterrupted(Use use) {
    boolean interrupted = Thread.interrupted();
    try {
      return use.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
