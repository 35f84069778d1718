package dev.skep.jdbc.wire;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One message from the driver: the body of a POST to {@link #PATH}. */
public final class DriverRequest {
  /** The number changes when the format does. */
  public static final String PATH = "/driver/1";

  public static final String SETTING_PREFIX = "hiveconf:";
  public static final String VARIABLE_PREFIX = "hivevar:";

  public final Call call;
  public final String connectionId;

  /** Chosen by the driver, so that a statement can be cancelled before its first reply. */
  public final int statementId;

  public final List<@Nullable Object> values;

  /** Zero for no limit. */
  public final long maxRows;

  /** Zero for no limit. */
  public final int timeoutSeconds;

  public DriverRequest(
      Call call,
      String connectionId,
      int statementId,
      List<@Nullable Object> values,
      long maxRows,
      int timeoutSeconds) {
    this.call = call;
    this.connectionId = connectionId;
    this.statementId = statementId;
    this.values = values;
    this.maxRows = maxRows;
    this.timeoutSeconds = timeoutSeconds;
  }

  /** Whether the value may stand in {@link #values}. */
  public static boolean carries(Object value) {
    return ValueKind.of(value).isPresent();
  }

  /** Reads one request, and nothing that follows it. */
  public static DriverRequest read(InputStream source) throws IOException {
    DataInputStream in = new DataInputStream(source);
    try {
      Call call = Call.valueOf(Fields.readText(in));
      String connectionId = Fields.readText(in);
      int statementId = in.readInt();
      List<@Nullable Object> values = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        values.add(ValueKind.read(in));
      }
      return new DriverRequest(
          call, connectionId, statementId, values, in.readLong(), in.readInt());
    } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
      throw new IOException("an unknown call or a malformed value", e);
    }
  }

  public byte[] toBytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    DataOutputStream out = new DataOutputStream(bytes);
    Fields.writeText(out, call.name());
    Fields.writeText(out, connectionId);
    out.writeInt(statementId);
    out.writeInt(values.size());
    for (Object value : values) {
      ValueKind.write(out, value);
    }
    out.writeLong(maxRows);
    out.writeInt(timeoutSeconds);
    return bytes.toByteArray();
  }
}
