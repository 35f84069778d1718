package dev.skep.server.hive2;

import dev.skep.model.SkepException;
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
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The methods of TCLIService, each of which takes one struct and gives one. */
final class Methods {
  private static final Logger LOG = LoggerFactory.getLogger(Methods.class);
  private static final int MAX_SIZE_BEFORE_LOGIN = 1 << 20;

  private record Method<Q extends TSerializable>(
      Supplier<Q> emptyRequest,
      BiFunction<Caller, Q, TSerializable> handler,
      Function<TStatus, TSerializable> failure) {}

  private final Map<String, Method<?>> methods = new HashMap<>();
  private final int maxMessageSize;

  Methods(long maxMessageSize) {
    this.maxMessageSize = Math.clamp(maxMessageSize, 0, Integer.MAX_VALUE);
  }

  int maxMessageSize() {
    return maxMessageSize;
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
  ByteBuffer[] answer(Caller caller, InputStream stream) throws ProtocolException {
    int limit =
        caller.isLoggedIn() ? maxMessageSize : Math.min(maxMessageSize, MAX_SIZE_BEFORE_LOGIN);
    Call call = Call.read(stream, limit);
    Method<?> method = methods.get(call.header().name);
    if (method == null) {
      // PyHive and impyla try an older method for logs first, and expect this answer.
      return call.reply(
          new TApplicationException(
              TApplicationException.UNKNOWN_METHOD,
              "Not supported: the method " + call.header().name));
    }
    return call.reply(invoke(method, caller, call));
  }

  private static <Q extends TSerializable> TSerializable invoke(
      Method<Q> method, Caller caller, Call call) {
    try {
      Q request = method.emptyRequest().get();
      call.readArgument(request);
      return method.handler().apply(caller, request);
    } catch (TException e) {
      return new TApplicationException(TApplicationException.PROTOCOL_ERROR, e.getMessage());
    } catch (SkepException e) {
      return method.failure().apply(Statuses.failure(e));
    } catch (RuntimeException e) {
      LOG.error("{} failed", call.header().name, e);
      return method.failure().apply(Statuses.failure(SkepException.from(e)));
    }
  }
}
