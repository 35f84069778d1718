package dev.skep.server.http;

import com.google.common.base.Throwables;
import dev.skep.server.config.StartupException;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.DetectorConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** A port that offers an HTTP request to each handler in turn, until one takes it. */
public final class HttpServer implements AutoCloseable {
  /** A request that waits for its statement holds a thread. */
  private static final int MAX_THREADS = 2000;

  private final Server server;
  private final ServerConnector connector;

  /** Connections that {@code notHttp} recognizes by their first bytes go to it instead. */
  public HttpServer(Port port, ConnectionFactory.Detecting notHttp, List<Handler> handlers) {
    QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 4);
    threads.setName("http");
    server = new Server(threads);
    HttpConfiguration configuration = new HttpConfiguration();
    configuration.setSendServerVersion(false);
    // A Kerberos ticket or a token lists all the groups of its user.
    configuration.setRequestHeaderSize(80 << 10);
    List<ConnectionFactory> layers =
        new ArrayList<>(
            List.of(
                new DetectorConnectionFactory(notHttp), new HttpConnectionFactory(configuration)));
    port.tls().ifPresent(tls -> layers.addFirst(tls.before(layers.getFirst())));
    connector = new ServerConnector(server, layers.toArray(ConnectionFactory[]::new));
    connector.setIdleTimeout(port.stallTimeout().toMillis());
    connector.setHost(port.address().getHostAddress());
    connector.setPort(port.number());
    connector.setAcceptQueueSize(1024);
    server.addConnector(connector);

    server.setHandler(
        new Handler.Sequence(handlers) {
          @Override
          public boolean handle(Request request, Response response, Callback callback)
              throws Exception {
            // A call may take long. Jetty still ends a read or write that stalls.
            request.addIdleTimeoutListener(_ -> false);
            return super.handle(request, response, callback);
          }
        });
    try {
      server.start();
    } catch (Exception e) {
      throw new StartupException(
          "Cannot listen on "
              + connector.getHost()
              + ":"
              + port.number()
              + ": "
              + Throwables.getRootCause(e).getMessage()
              + "; choose another "
              + port.option(),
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
}
