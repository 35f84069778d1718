package dev.skep.server.hive2;

import java.nio.ByteBuffer;
import java.util.function.BiFunction;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;

/** Takes every connection that does not begin as HTTP does, with a capital letter. */
final class BinaryTransport extends AbstractConnectionFactory
    implements ConnectionFactory.Detecting {
  private final BiFunction<Connector, EndPoint, ThriftConnection> connections;

  BinaryTransport(BiFunction<Connector, EndPoint, ThriftConnection> connections) {
    super("thrift");
    this.connections = connections;
  }

  @Override
  public Detection detect(ByteBuffer buffer) {
    if (!buffer.hasRemaining()) {
      return Detection.NEED_MORE_BYTES;
    }
    byte first = buffer.get(buffer.position());
    return first >= 'A' && first <= 'Z' ? Detection.NOT_RECOGNIZED : Detection.RECOGNIZED;
  }

  @Override
  public Connection newConnection(Connector connector, EndPoint endPoint) {
    return configure(connections.apply(connector, endPoint), connector, endPoint);
  }
}
