package dev.skep.server.monitor;

import dev.skep.model.SkepException;
import dev.skep.server.auth.Security;
import dev.skep.server.http.Replies;
import dev.skep.server.http.Requests;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers {@code /metrics} to any user, since it names functions. */
final class MetricsHandler extends Handler.Abstract {
  private final Security security;
  private final Supplier<Metrics> metrics;

  MetricsHandler(Security security, Supplier<Metrics> metrics) {
    this.security = security;
    this.metrics = metrics;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    if (!"/metrics".equals(Request.getPathInContext(request))) {
      return false;
    }
    try {
      Requests.checkHost(request, security.authenticator());
      security.authenticator().confirm(security.http().identify(request, response));
    } catch (SkepException refusal) {

      Replies.text(response, HttpStatus.UNAUTHORIZED_401, refusal.detail(), callback);
      return true;
    }
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain;version=0.0.4;charset=utf-8");
    Content.Sink.write(response, true, metrics.get().scrape(), callback);
    return true;
  }
}
