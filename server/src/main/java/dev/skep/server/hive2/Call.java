package dev.skep.server.hive2;

import com.google.common.io.ByteStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/**
 * One message from a client. It is taken off the stream whole before it is interpreted, so that a
 * mistake in it, such as a missing field, costs the client only this call.
 */
record Call(TMessage header, TProtocol arguments) {
  private static final int MAX_COLLECTION_SIZE = 100_000;
  private static final int MAX_DEPTH = 32;
  private static final TField RESULT = new TField("success", TType.STRUCT, (short) 0);

  /** Reads a message of at most that many bytes. After a failure the stream is of no use. */
  static Call read(InputStream stream, int limit) throws ProtocolException {
    var limits = new TConfiguration(limit, limit, MAX_DEPTH);
    var recorder = new Recorder(stream, limit);
    try {
      TProtocol first = protocol(new TIOStreamTransport(limits, recorder), limit);
      first.readMessageBegin();
      TProtocolUtil.skip(first, TType.STRUCT);
      TProtocol second =
          protocol(new TMemoryInputTransport(limits, recorder.bytes.toByteArray()), limit);
      return new Call(second.readMessageBegin(), second);
    } catch (TTransportException e) {
      throw new ProtocolException("The request is unfinished, or longer than " + limit + " bytes");
    } catch (TException e) {
      throw new ProtocolException("The request is malformed: " + e.getMessage());
    }
  }

  /** Fills the struct that is the call's only argument. */
  void readArgument(TSerializable request) throws TException {
    TField field = arguments.readFieldBegin();
    if (field.id != 1 || field.type != TType.STRUCT) {
      throw new TProtocolException("The call has no argument");
    }
    request.read(arguments);
  }

  ByteBuffer[] reply(TSerializable result) {
    try {
      var buffer = new ReplyBytes();
      var out = new TBinaryProtocol(new TIOStreamTransport(buffer));
      if (result instanceof TApplicationException) {
        out.writeMessageBegin(new TMessage(header.name, TMessageType.EXCEPTION, header.seqid));
        result.write(out);
      } else {
        out.writeMessageBegin(new TMessage(header.name, TMessageType.REPLY, header.seqid));
        out.writeFieldBegin(RESULT);
        result.write(out);
        out.writeFieldStop();
      }
      return buffer.finish();
    } catch (TException e) {
      throw new IllegalStateException("Cannot write the reply to " + header.name, e);
    }
  }

  private static TProtocol protocol(TTransport transport, int limit) {
    return new TBinaryProtocol(transport, limit, MAX_COLLECTION_SIZE);
  }

  /** Keeps the bytes that are read through it, and ends at a limit. */
  private static final class Recorder extends InputStream {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    private final InputStream source;

    Recorder(InputStream source, int limit) {
      this.source = ByteStreams.limit(source, limit);
    }

    @Override
    public int read() throws IOException {
      int next = source.read();
      if (next >= 0) {
        bytes.write(next);
      }
      return next;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = source.read(target, offset, length);
      bytes.write(target, offset, Math.max(count, 0));
      return count;
    }
  }
}
