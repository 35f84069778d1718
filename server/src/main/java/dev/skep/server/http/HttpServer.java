package dev.skep.server.http;

import com.google.common.base.Throwables;
import dev.skep.server.config.StartupException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The HTTP port: {@code /health}, and then each handler in turn until one takes the request. */
public final class HttpServer implements AutoCloseable {
  /** A request that waits for its statement holds a thread. */
  private static final int MAX_THREADS = 2000;

  private final Server server;
  private final ServerConnector connector;

  public HttpServer(
      InetAddress address, int port, List<Handler> handlers, BooleanSupplier healthy) {
    QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 4);
    threads.setName("http");
    server = new Server(threads);
    HttpConfiguration configuration = new HttpConfiguration();
    configuration.setSendServerVersion(false);
    connector = new ServerConnector(server, new HttpConnectionFactory(configuration));
    connector.setHost(address.getHostAddress());
    connector.setPort(port);
    connector.setAcceptQueueSize(1024);
    server.addConnector(connector);
    List<Handler> all = new ArrayList<>(handlers);
    all.addFirst(new Health(healthy));
    server.setHandler(new Handler.Sequence(all));
    try {
      server.start();
    } catch (Exception e) {
      throw new StartupException(
          "Cannot listen on "
              + address.getHostAddress()
              + ":"
              + port
              + ": "
              + Throwables.getRootCause(e).getMessage()
              + "; choose another --port",
          e);
    }
  }

  public int port() {
    return connector.getLocalPort();
  }

  @Override
  public void close() throws Exception {
    server.stop();
  }

  private static final class Health extends Handler.Abstract {
    private final BooleanSupplier healthy;

    Health(BooleanSupplier healthy) {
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
}
