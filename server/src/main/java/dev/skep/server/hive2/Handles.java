package dev.skep.server.hive2;

import dev.skep.protocol.ErrorCode;
import dev.skep.protocol.SkepException;
import dev.skep.server.operation.Operation;
import dev.skep.server.session.Session;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.hive.service.rpc.thrift.THandleIdentifier;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TSessionHandle;

/** Thrift's handles. Each holds two ids: its own, and as its secret, that of its session. */
final class Handles {
  private static final int ID_BYTES = 16;

  private Handles() {}

  static TSessionHandle of(Session session) {
    return new TSessionHandle(new THandleIdentifier(bytes(session.id()), bytes(session.id())));
  }

  static THandleIdentifier of(Operation operation) {
    return new THandleIdentifier(bytes(operation.id()), bytes(operation.session().id()));
  }

  static String sessionId(TSessionHandle handle) {
    return text(handle.getSessionId().getGuid());
  }

  static String sessionId(TOperationHandle handle) {
    return text(handle.getOperationId().getSecret());
  }

  static String operationId(TOperationHandle handle) {
    return text(handle.getOperationId().getGuid());
  }

  private static ByteBuffer bytes(String id) {
    UUID uuid = UUID.fromString(id);
    return ByteBuffer.allocate(ID_BYTES)
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits())
        .flip();
  }

  private static String text(byte[] bytes) {
    if (bytes.length != ID_BYTES) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Invalid handle: it is not 16 bytes");
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return new UUID(buffer.getLong(), buffer.getLong()).toString();
  }
}
