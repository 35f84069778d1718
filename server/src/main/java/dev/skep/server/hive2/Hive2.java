package dev.skep.server.hive2;

import dev.skep.server.auth.Security;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import dev.skep.server.http.HttpServer;
import dev.skep.server.http.Port;
import dev.skep.server.metadata.Metadata;
import dev.skep.server.session.Sessions;
import java.net.InetAddress;
import java.util.List;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** HiveServer2's protocol. Its own port serves every transport, and the HTTP port the HTTP one. */
public final class Hive2 {
  private final Settings settings;
  private final Security security;
  private final Methods methods;

  public Hive2(Settings settings, Security security, Sessions sessions, Metadata metadata) {
    this.settings = settings;
    this.security = security;
    this.methods = new Methods(settings.get(Hive2Settings.MESSAGE_SIZE));
    new SessionMethods(sessions, security.audit()).addTo(methods);
    new StatementMethods(sessions).addTo(methods);
    new MetadataMethods(methods, sessions).add(metadata);
  }

  /** Opens this protocol's own port. */
  public HttpServer listen(InetAddress address) {
    var port =
        new Port(
            "--hive2-port",
            address,
            settings.get(ServerSettings.HIVE2_PORT),
            security.tls(),
            settings.get(Hive2Settings.STALL_TIMEOUT));
    return new HttpServer(port, binaryTransport(true), List.of(httpTransport(), new WrongPath()));
  }

  public Handler httpTransport() {
    return new ThriftHttpHandler(methods, security);
  }

  /** For the HTTP port: tells a client of the binary transport that it has the wrong port. */
  public ConnectionFactory.Detecting binaryRefusal() {
    return binaryTransport(false);
  }

  private ConnectionFactory.Detecting binaryTransport(boolean isServed) {
    return new BinaryTransport(
        (connector, endPoint) ->
            new ThriftConnection(connector, endPoint, methods, security, isServed));
  }

  private static final class WrongPath extends Handler.Abstract {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
      ThriftHttpHandler.refuse(
          request,
          response,
          callback,
          HttpStatus.NOT_FOUND_404,
          "This is HiveServer2's port, where HTTP needs httpPath=cliservice;"
              + " jdbc:skep and Avatica clients use the other port");
      return true;
    }
  }
}
