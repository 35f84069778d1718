package dev.skep.server.http;

import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Answers {@code /health/live}, and {@code /health/ready} or plain {@code /health}, without
 * credentials.
 */
public final class Health extends Handler.Abstract {
  private final Supplier<Optional<String>> obstacle;

  /**
   * @param obstacle why the server is not ready, if it is not
   */
  public Health(Supplier<Optional<String>> obstacle) {
    this.obstacle = obstacle;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    String path = Request.getPathInContext(request);
    boolean live = "/health/live".equals(path);
    if (!live && !"/health".equals(path) && !"/health/ready".equals(path)) {
      return false;
    }
    Optional<String> reason = live ? Optional.empty() : obstacle.get();
    Replies.text(
        response,
        reason.isEmpty() ? HttpStatus.OK_200 : HttpStatus.SERVICE_UNAVAILABLE_503,
        reason.orElse("ok"),
        callback);
    return true;
  }
}
