package dev.skep.server.http;

import java.util.function.BooleanSupplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers {@code /health}, without credentials. */
public final class Health extends Handler.Abstract {
  private final BooleanSupplier healthy;

  public Health(BooleanSupplier healthy) {
    this.healthy = healthy;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    if (!"/health".equals(Request.getPathInContext(request))) {
      return false;
    }
    boolean up = healthy.getAsBoolean();
    response.setStatus(up ? HttpStatus.OK_200 : HttpStatus.SERVICE_UNAVAILABLE_503);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8");
    Content.Sink.write(response, true, up ? "ok\n" : "stopping\n", callback);
    return true;
  }
}
