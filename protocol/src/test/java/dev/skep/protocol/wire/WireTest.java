package dev.skep.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.model.ErrorCode;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.table.Change;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WireTest {
  @TempDir Path folder;

  @Test
  void messagesArriveAsTheyWereSentUntilTheOtherSideGoes() throws IOException {
    SessionView session =
        new SessionView(
            "s", "ann", true, "default", Map.of("k", "v"), List.of(), Map.of(), Map.of());
    List<Message> messages =
        List.of(
            new Message.Ready(),
            new Message.Task(1, session, new Message.Work.Execute("SELECT 'é\n'")),
            new Message.Ask(new Request.Commit(List.of(new Change.CreateMacro("m", "text")))),
            new Message.Done(new Message.Failure(ErrorCode.SYNTAX, "why"), null));
    var address = UnixDomainSocketAddress.of(folder.resolve("s"));
    try (var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
        Wire receiver = new Wire(SocketChannel.open(address))) {
      try (Wire sender = new Wire(listener.accept())) {
        for (Message message : messages) {
          sender.send(message);
          assertThat(receiver.receive()).isEqualTo(message);
        }
      }
      assertThatThrownBy(receiver::receive).isInstanceOf(IOException.class);
    }
  }

  @Test
  void callMarksNestAndAreReadFromTheFile() throws IOException {
    Path file = Files.createFile(folder.resolve("calls"));
    CallMarks marks = new CallMarks(file);
    try (FileChannel channel = FileChannel.open(file)) {
      assertThat(marks.mark("outer")).isNull();
      String before = marks.mark("größe");
      assertThat(CallMarks.read(channel)).containsExactly("größe");
      marks.mark(before);
      assertThat(CallMarks.read(channel)).containsExactly("outer");
      marks.mark(null);
      assertThat(CallMarks.read(channel)).isEmpty();
    }
  }
}
