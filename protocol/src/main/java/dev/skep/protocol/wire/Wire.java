package dev.skep.protocol.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.rows.Batch;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Messages over a socket. A frame is a flag, a length, and either JSON or a batch's own bytes. Any
 * thread may send; one at a time may receive.
 */
public final class Wire implements Closeable {
  private static final int MAX_FRAME = 256 << 20;
  private static final int BUFFER = 64 << 10;
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(MAX_FRAME).build())
                  .build())
          .setAnnotationIntrospector(new SealedSubtypes())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
  private static final ObjectReader READER = JSON.readerFor(Message.class);
  private static final ObjectWriter WRITER = JSON.writerFor(Message.class);

  private final SocketChannel channel;
  private final DataInputStream in;
  private final DataOutputStream out;

  public Wire(SocketChannel channel) {
    this.channel = channel;
    this.in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel), BUFFER));
    this.out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER));
  }

  /** Has Jackson inspect the message types now, which would otherwise delay the first statement. */
  public static void warmUp() {
    for (Class<?> family : new Class<?>[] {Message.class, Message.Work.class, Request.class}) {
      for (Class<?> type : family.getPermittedSubclasses()) {
        if (type != Message.Rows.class) {
          var _ = JSON.readerFor(type);
          var _ = JSON.writerFor(type);
        }
      }
    }
  }

  public static @Nullable JsonNode toTree(@Nullable Object value) {
    return value == null ? null : JSON.valueToTree(value);
  }

  public static <T> @Nullable T fromTree(@Nullable JsonNode tree, Class<T> type) {
    return tree == null || tree.isNull() ? null : JSON.convertValue(tree, type);
  }

  public synchronized void send(Message message) throws IOException {
    queue(message);
    out.flush();
  }

  /** Leaves the message to go with the next one that is sent. */
  public synchronized void queue(Message message) throws IOException {
    byte[] body =
        message instanceof Message.Rows(Batch batch)
            ? batch.bytes()
            : WRITER.writeValueAsBytes(message);
    if (body.length > MAX_FRAME) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "A row or message is larger than " + (MAX_FRAME >> 20) + " MiB");
    }
    out.writeBoolean(message instanceof Message.Rows);
    out.writeInt(body.length);
    out.write(body);
  }

  /** Waits for the next message. Throws once the other side has gone. */
  public Message receive() throws IOException {
    boolean rows = in.readBoolean();
    int length = in.readInt();
    if (length < 0 || length > MAX_FRAME) {
      throw new IOException("Bad frame length " + length);
    }
    byte[] body = new byte[length];
    in.readFully(body);
    return rows ? new Message.Rows(new Batch(body)) : READER.readValue(body);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Takes a sealed interface's subtypes from its declaration, so that no list must repeat them. */
  private static final class SealedSubtypes extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    @Override
    public List<NamedType> findSubtypes(Annotated type) {
      Class<?>[] permitted = type.getRawType().getPermittedSubclasses();
      return permitted == null ? List.of() : Stream.of(permitted).map(NamedType::new).toList();
    }
  }
}
