package dev.skep.server.hive2;

import dev.skep.server.auth.Security;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.thrift.transport.TTransportException;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.util.thread.Scheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection of the binary transport, served by one virtual thread. Its sessions end with it. */
final class ThriftConnection extends AbstractConnection implements Connection.UpgradeTo {
  private static final Logger LOG = LoggerFactory.getLogger(ThriftConnection.class);
  private static final int BINARY_PROTOCOL = 0x80;

  private final Connector connector;
  private final Methods methods;
  private final EndPointStream stream;
  private final SocketAddress peer;
  private final Caller caller;
  private final boolean isServed;
  private volatile boolean isBetweenCalls;

  ThriftConnection(
      Connector connector,
      EndPoint endPoint,
      Methods methods,
      Security security,
      boolean isServed) {
    super(endPoint, connector.getExecutor());
    this.connector = connector;
    this.methods = methods;
    this.isServed = isServed;
    this.stream = new EndPointStream(endPoint);
    this.peer = endPoint.getRemoteSocketAddress();
    this.caller = new Caller(security, peer, stream::hasEnded);
  }

  @Override
  public void onUpgradeTo(ByteBuffer alreadyRead) {
    stream.startWith(alreadyRead);
  }

  @Override
  public void onOpen() {
    super.onOpen();
    Thread.ofVirtual().name("thrift").start(this::run);
  }

  @Override
  public void onFillable() {
    throw new IllegalStateException("The stream waits for bytes with callbacks of its own");
  }

  /** A client may think between calls, and a call may take long, but a message must not stall. */
  @Override
  public boolean onIdleExpired(TimeoutException timeout) {
    return !isBetweenCalls && stream.isWaiting();
  }

  private void run() {
    Scheduler.Task loginDeadline =
        connector
            .getScheduler()
            .schedule(this::closeUnlessLoggedIn, connector.getIdleTimeout(), TimeUnit.MILLISECONDS);
    try {
      serve();
    } catch (ProtocolException | TTransportException e) {
      LOG.warn("Refused {}: {}", peer, e.getMessage());
    } catch (IOException e) {
      LOG.debug("Lost {}: {}", peer, e.toString());
    } finally {
      loginDeadline.cancel();
      getEndPoint().close();
      caller.closeSessions();
    }
  }

  private void serve() throws IOException, TTransportException {
    int first = stream.peek();
    if (!isServed && (first == Sasl.START || first == BINARY_PROTOCOL)) {
      String reason =
          "The client uses the binary transport on the HTTP port; connect to --hive2-port, or add transportMode=http;httpPath=cliservice";
      if (first == Sasl.START) {
        throw new Sasl(stream, caller).refuse(reason);
      }
      throw new ProtocolException(reason);
    }
    if (first == Sasl.START) {
      Sasl sasl = new Sasl(stream, caller);
      InputStream calls = sasl.logIn(methods.maxMessageSize());
      while (awaitCall()) {
        sasl.writeFrame(methods.answer(caller, calls));
      }
    } else if (first == BINARY_PROTOCOL) {
      while (awaitCall()) {
        stream.write(methods.answer(caller, stream));
      }
    } else {
      throw new ProtocolException(mismatch(first));
    }
  }

  private boolean awaitCall() throws IOException {
    isBetweenCalls = true;
    boolean hasCall = stream.peek() >= 0;
    isBetweenCalls = false;
    return hasCall;
  }

  private void closeUnlessLoggedIn() {
    if (!caller.isLoggedIn()) {
      LOG.warn("Refused {}: it did not log in within hive2.stall-timeout", peer);
      getEndPoint().close();
    }
  }

  private static String mismatch(int firstByte) {
    return switch (firstByte) {
      case 0x16 -> "The client began a TLS handshake (ssl=true), but tls.certificate is not set";
      case 0x82 -> "The client uses Thrift's compact protocol, and Skep the binary one";
      case 0x00 -> "The client uses Thrift's framed transport; use SASL PLAIN or auth=noSasl";
      default -> "The client speaks none of SASL, Thrift's binary protocol and HTTP";
    };
  }
}
