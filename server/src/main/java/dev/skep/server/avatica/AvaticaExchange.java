package dev.skep.server.avatica;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.http.Requests;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.remote.AvaticaRuntimeException;
import org.apache.calcite.avatica.remote.Handler.HandlerResponse;
import org.apache.calcite.avatica.remote.JsonHandler;
import org.apache.calcite.avatica.remote.ProtobufHandler;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** One request of a plain Avatica client and its response, in JSON or protobuf. */
final class AvaticaExchange {
  /** Clients give up on a response that is silent for three minutes, and proxies sooner. */
  private static final Duration SILENCE = Duration.ofSeconds(20);

  /** A field of a number that Avatica's envelope does not use, which readers skip. */
  private static final byte[] PROTOBUF_PADDING = {15 << 3, 0};

  private static final byte[] JSON_PADDING = {' '};

  private final Response response;
  private final byte[] body;
  private final boolean json;
  private long lastSentNanos = System.nanoTime();

  AvaticaExchange(Response response, byte[] body) {
    this.response = response;
    this.body = body;
    // Avatica's own client sends the same content type for both.
    this.json =
        new String(body, 0, Math.min(body.length, 64), ISO_8859_1).stripLeading().startsWith("{");
    response
        .getHeaders()
        .put(
            HttpHeader.CONTENT_TYPE,
            json ? "application/json;charset=utf-8" : "application/octet-stream");
  }

  void answer(Caller caller, Listings listings, Callback callback) {
    Service service = new AvaticaService(caller, listings, this::keepAlive);
    HandlerResponse<byte[]> answer = json ? applyJson(service) : applyProtobuf(service);
    if (!response.isCommitted()) {
      response.setStatus(answer.getStatusCode());
    }
    caller.finish();
    response.write(true, ByteBuffer.wrap(answer.getResponse()), callback);
  }

  private HandlerResponse<byte[]> applyJson(Service service) {
    HandlerResponse<String> answer =
        new JsonHandler(service, NoopMetricsSystem.getInstance()) {
          @Override
          public HandlerResponse<String> convertToErrorResponse(Exception failure) {
            return super.convertToErrorResponse(forClient(failure));
          }
        }.apply(new String(body, UTF_8));
    return new HandlerResponse<>(answer.getResponse().getBytes(UTF_8), answer.getStatusCode());
  }

  private HandlerResponse<byte[]> applyProtobuf(Service service) {
    return new ProtobufHandler(
        service, new ProtobufTranslationImpl(), NoopMetricsSystem.getInstance()) {
      @Override
      public HandlerResponse<byte[]> convertToErrorResponse(Exception failure) {
        return super.convertToErrorResponse(forClient(failure));
      }
    }.apply(body);
  }

  /**
   * Until a statement has rows or has ended, nothing says whether to answer with a result set or a
   * count. So the response starts with padding, to show the client that the server is alive.
   */
  private void keepAlive() {
    if (System.nanoTime() - lastSentNanos > SILENCE.toNanos()) {
      try {
        Content.Sink.write(
            response, false, ByteBuffer.wrap(json ? JSON_PADDING : PROTOBUF_PADDING));
      } catch (IOException e) {
        throw new SkepException(ErrorCode.CANCELLED, "The client disconnected", e);
      }
      lastSentNanos = System.nanoTime();
    }
  }

  private static Exception forClient(Exception failure) {
    SkepException known = Requests.explain(failure);
    // On this code a client opens a new session and sends the statement again.
    int code = known.code().vendorCode();
    boolean misleading = code == Service.ErrorResponse.MISSING_CONNECTION_ERROR_CODE;
    Exception error =
        new AvaticaRuntimeException(
            known.getMessage(),
            misleading ? Service.ErrorResponse.UNKNOWN_ERROR_CODE : code,
            known.code().sqlState(),
            AvaticaSeverity.ERROR);
    error.setStackTrace(new StackTraceElement[0]);
    return error;
  }
}
