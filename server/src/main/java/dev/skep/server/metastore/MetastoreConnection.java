package dev.skep.server.metastore;

import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;

/** One connection to one metastore. */
record MetastoreConnection(TSocket socket, ThriftHiveMetastore.Client thrift)
    implements AutoCloseable {
  /**
   * For what a healthy metastore answers at once, so that a silent one holds up no worker for long.
   */
  private static final int GREETING_MILLIS = 5000;

  private static final int LONGEST_ANSWER = 1 << 30;

  static MetastoreConnection open(URI uri, MetastoreSettings settings)
      throws IOException, TException {
    var plain = new Socket();
    try {
      plain.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), GREETING_MILLIS);
      var socket = new TSocket(settings.flag("use.SSL") ? secure(plain, uri, settings) : plain);
      socket.setSocketTimeout(GREETING_MILLIS);
      socket.getConfiguration().setMaxMessageSize(LONGEST_ANSWER);
      TTransport transport =
          settings.flag("sasl.enabled")
              ? settings
                  .login()
                  .signIn(
                      socket, settings.keys().getOrDefault("kerberos.principal", ""), uri.getHost())
              : settings.flag("thrift.framed.transport.enabled")
                  ? new TFramedTransport(socket, LONGEST_ANSWER)
                  : socket;
      var thrift =
          new ThriftHiveMetastore.Client(
              settings.flag("thrift.compact.protocol.enabled")
                  ? new TCompactProtocol(transport)
                  : new TBinaryProtocol(transport));
      if (!settings.flag("sasl.enabled")) {
        // The metastore makes folders as this user, who must be able to write into them.
        thrift.setUgi(user(), List.of());
      }
      var connection = new MetastoreConnection(socket, thrift);
      connection.prepare(settings.timeout());
      return connection;
    } catch (IOException | TException | RuntimeException e) {
      plain.close();
      throw e;
    }
  }

  /** Checks that the metastore still answers, and then allows it this long for each call. */
  void prepare(Duration timeout) throws TException {
    socket.setSocketTimeout(GREETING_MILLIS);
    thrift.partitionNameToVals("");
    socket.setSocketTimeout(Math.clamp(timeout.toMillis(), 1, Integer.MAX_VALUE));
  }

  @Override
  public void close() {
    socket.close();
  }

  private static String user() {
    return System.getenv().getOrDefault("HADOOP_USER_NAME", System.getProperty("user.name"));
  }

  private static Socket secure(Socket plain, URI uri, MetastoreSettings settings)
      throws IOException {
    try {
      SSLContext context = SSLContext.getDefault();
      if (settings.keys().get("truststore.path") instanceof String path) {
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(
            KeyStore.getInstance(
                new File(path),
                settings.keys().getOrDefault("truststore.password", "").toCharArray()));
        context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
      }
      var socket =
          (SSLSocket)
              context.getSocketFactory().createSocket(plain, uri.getHost(), uri.getPort(), true);
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
      return socket;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException("cannot use its trust store: " + e.getMessage(), e);
    }
  }
}
