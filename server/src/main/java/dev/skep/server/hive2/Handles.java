package dev.skep.server.hive2;

import static java.util.Objects.requireNonNull;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Session;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.hive.service.rpc.thrift.THandleIdentifier;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.jspecify.annotations.Nullable;

/**
 * Thrift's handles. Each holds two ids: its own, and as its secret, that of its session. Thrift has
 * checked a request's required fields, although it declares them nullable.
 */
final class Handles {
  private static final int ID_BYTES = 16;

  private Handles() {}

  static TSessionHandle of(Session session) {
    return new TSessionHandle(new THandleIdentifier(bytes(session.id()), bytes(session.id())));
  }

  static THandleIdentifier of(Operation operation) {
    return new THandleIdentifier(bytes(operation.id()), bytes(operation.session().id()));
  }

  static String sessionId(@Nullable TSessionHandle handle) {
    return text(requireNonNull(requireNonNull(handle).getSessionId()).getGuid());
  }

  static String sessionId(@Nullable TOperationHandle handle) {
    return text(requireNonNull(requireNonNull(handle).getOperationId()).getSecret());
  }

  static String operationId(@Nullable TOperationHandle handle) {
    return text(requireNonNull(requireNonNull(handle).getOperationId()).getGuid());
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
