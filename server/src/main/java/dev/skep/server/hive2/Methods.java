package dev.skep.server.hive2;

import com.google.common.io.ByteStreams;
import dev.skep.protocol.ErrorCode;
import dev.skep.protocol.SkepException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hive.service.rpc.thrift.TCloseSessionResp;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TMemoryBuffer;
import org.apache.thrift.transport.TTransportException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The methods of TCLIService, each of which takes one struct and gives one. */
final class Methods {
  private static final Logger LOG = LoggerFactory.getLogger(Methods.class);
  private static final int MAX_SIZE_BEFORE_LOGIN = 1 << 20;
  private static final int MAX_COLLECTION_SIZE = 100_000;
  private static final int MAX_DEPTH = 32;
  private static final TField RESULT = new TField("success", TType.STRUCT, (short) 0);

  private record Method<Q extends TSerializable>(
      Supplier<Q> emptyRequest,
      BiFunction<Caller, Q, TSerializable> handler,
      Function<TStatus, TSerializable> failure) {}

  private final Map<String, Method<?>> methods = new HashMap<>();
  private final int maxMessageSize;

  Methods(long maxMessageSize) {
    this.maxMessageSize = Math.clamp(maxMessageSize, 0, Integer.MAX_VALUE);
  }

  /** Adds a method whose reply needs only its status, and so fails as any other such reply. */
  <Q extends TSerializable> void add(
      String name, Supplier<Q> emptyRequest, BiFunction<Caller, Q, TSerializable> handler) {
    add(name, emptyRequest, handler, TCloseSessionResp::new);
  }

  <Q extends TSerializable> void add(
      String name,
      Supplier<Q> emptyRequest,
      BiFunction<Caller, Q, TSerializable> handler,
      Function<TStatus, TSerializable> failure) {
    methods.put(name, new Method<>(emptyRequest, handler, failure));
  }

  /**
   * Reads one call, and gives the reply.
   *
   * @throws ProtocolException if it cannot be read, after which the stream is of no use
   */
  ByteBuffer answer(Caller caller, InputStream stream) throws ProtocolException {
    int limit =
        caller.isLoggedIn() ? maxMessageSize : Math.min(maxMessageSize, MAX_SIZE_BEFORE_LOGIN);
    try {
      var limits = new TConfiguration(limit, limit, MAX_DEPTH);
      var transport = new TIOStreamTransport(limits, ByteStreams.limit(stream, limit));
      var in = new TBinaryProtocol(transport, limit, MAX_COLLECTION_SIZE);
      TMessage call = in.readMessageBegin();
      Method<?> method = methods.get(call.name);
      if (method != null) {
        return encode(call, invoke(method, caller, in));
      }
      TProtocolUtil.skip(in, TType.STRUCT);
      // PyHive and impyla try an older method for logs first, and expect this answer.
      return encode(
          call,
          new TApplicationException(
              TApplicationException.UNKNOWN_METHOD, "Not supported: the method " + call.name));
    } catch (TException e) {
      // Thrift's message for a missing field prints the struct, which may hold a password.
      String reason = String.valueOf(e.getMessage()).split(" Struct:", 2)[0];
      boolean isCut = e instanceof TTransportException;
      throw new ProtocolException(
          (isCut
                  ? "The request is unfinished, or longer than " + limit + " bytes: "
                  : "The request is malformed: ")
              + reason);
    }
  }

  private static <Q extends TSerializable> TSerializable invoke(
      Method<Q> method, Caller caller, TProtocol in) throws TException {
    TField argument = in.readFieldBegin();
    if (argument.id != 1 || argument.type != TType.STRUCT) {
      throw new TException("it has no argument");
    }
    Q request = method.emptyRequest().get();
    request.read(in);
    TProtocolUtil.skip(in, TType.STRUCT);
    try {
      return method.handler().apply(caller, request);
    } catch (RuntimeException e) {
      SkepException failure = SkepException.from(e);
      if (failure.code() == ErrorCode.INTERNAL && !(e instanceof SkepException)) {
        LOG.error("A Thrift call failed", e);
      }
      return method.failure().apply(Statuses.failure(failure));
    }
  }

  private static ByteBuffer encode(TMessage call, TSerializable reply) throws TException {
    var buffer = new TMemoryBuffer(256);
    var out = new TBinaryProtocol(buffer);
    if (reply instanceof TApplicationException) {
      out.writeMessageBegin(new TMessage(call.name, TMessageType.EXCEPTION, call.seqid));
      reply.write(out);
    } else {
      out.writeMessageBegin(new TMessage(call.name, TMessageType.REPLY, call.seqid));
      out.writeFieldBegin(RESULT);
      reply.write(out);
      out.writeFieldStop();
    }
    return ByteBuffer.wrap(buffer.getArray(), 0, buffer.length());
  }
}
