package dev.skep.server.hive2;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Session;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;

/** What this protocol adds to a session: its version, and its client's place in each result. */
final class ThriftSession {
  private final TProtocolVersion version;
  private final Map<String, ThriftOperation> operations = new ConcurrentHashMap<>();

  private ThriftSession(TProtocolVersion version) {
    this.version = version;
  }

  static void attach(Session session, TProtocolVersion version) {
    session.state(ThriftSession.class, () -> new ThriftSession(version));
  }

  static ThriftSession of(Session session) {
    return session.state(
        ThriftSession.class,
        () -> {
          throw new SkepException(
              ErrorCode.SESSION_LOST, "Invalid SessionHandle: it is another protocol's");
        });
  }

  ThriftOperation add(Operation operation, boolean hasClientTimeout) {
    var added = new ThriftOperation(operation, version, hasClientTimeout);

    operations.put(operation.id(), added);
    return added;
  }

  ThriftOperation find(String id) {
    ThriftOperation found = operations.get(id);
    if (found == null) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Invalid OperationHandle: " + id);
    }
    return found;
  }

  void close(ThriftOperation closing) {
    operations.remove(closing.operation().id());
    closing.operation().close();
  }

  boolean isOpen(String id) {
    return operations.containsKey(id);
  }
}
