package dev.skep.jdbc.wire;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The server's answer to any call. What a call has no use for keeps its default. */
public final class DriverReply {
  public static final String CONTENT_TYPE = "application/vnd.skep.driver";

  /** Hive's clients, too, send no credentials while they hold a cookie of this name. */
  public static final String COOKIE = "hive.server2.auth";

  /** That cookie as {@code name=value}, if the reply's headers set it. */
  public String cookie = "";

  /** Empty unless the call failed. */
  public String sqlState = "";

  public int errorCode;
  public String errorMessage = "";

  /** The session's current database. */
  public String database = "";

  /** Set in the reply to {@link Call#OPEN}. */
  public String serverVersion = "";

  /** The longest request that the server reads. An upload's bytes do not count. */
  public int maxRequestBytes;

  /** Whether the statement has got as far as its first rows or its end. */
  public boolean ready;

  /** Whether these are its last rows. The server has then forgotten the statement. */
  public boolean done;

  /** Set in the first reply that is ready. Empty if there is no result set. */
  public List<ColumnDescription> columns = new ArrayList<>();

  public long updateCount;
  public int parameterCount;
  public double progress;

  /** Those not sent before. */
  public List<String> warnings = List.of();

  /** The lines not sent before. */
  public List<String> log = List.of();

  /** Each holds the bytes of a {@link dev.skep.rows.Batch}. */
  public List<byte[]> batches = new ArrayList<>();

  public boolean failed() {
    return !sqlState.isEmpty();
  }

  public static DriverReply read(InputStream source) throws IOException {
    DataInputStream in = new DataInputStream(source);
    DriverReply reply = new DriverReply();
    reply.sqlState = Fields.readText(in);
    reply.errorCode = in.readInt();
    reply.errorMessage = Fields.readText(in);
    reply.database = Fields.readText(in);
    reply.serverVersion = Fields.readText(in);
    reply.maxRequestBytes = in.readInt();
    reply.ready = in.readBoolean();
    reply.done = in.readBoolean();
    for (int left = in.readInt(); left > 0; left--) {
      reply.columns.add(ColumnDescription.read(in));
    }
    reply.updateCount = in.readLong();
    reply.parameterCount = in.readInt();
    reply.progress = in.readDouble();
    reply.warnings = Fields.readTexts(in);
    reply.log = Fields.readTexts(in);
    for (int left = in.readInt(); left > 0; left--) {
      reply.batches.add(new byte[in.readInt()]);
    }
    for (byte[] batch : reply.batches) {
      in.readFully(batch);
    }
    return reply;
  }

  /** The message up to the batches, which follow it as they are. */
  public byte[] head() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    DataOutputStream out = new DataOutputStream(bytes);
    Fields.writeText(out, sqlState);
    out.writeInt(errorCode);
    Fields.writeText(out, errorMessage);
    Fields.writeText(out, database);
    Fields.writeText(out, serverVersion);
    out.writeInt(maxRequestBytes);
    out.writeBoolean(ready);
    out.writeBoolean(done);
    out.writeInt(columns.size());
    for (ColumnDescription column : columns) {
      column.write(out);
    }
    out.writeLong(updateCount);
    out.writeInt(parameterCount);
    out.writeDouble(progress);
    Fields.writeTexts(out, warnings);
    Fields.writeTexts(out, log);
    out.writeInt(batches.size());
    for (byte[] batch : batches) {
      out.writeInt(batch.length);
    }
    return bytes.toByteArray();
  }
}
