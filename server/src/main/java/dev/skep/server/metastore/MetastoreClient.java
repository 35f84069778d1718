package dev.skep.server.metastore;

import com.google.common.base.Throwables;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** Calls whichever of the metastore's servers answers, over connections that it keeps. */
final class MetastoreClient implements AutoCloseable {
  private static final int MOST_IDLE = 8;

  /** After no server has answered, statements fail at once for this long. */
  private static final Duration REST = Duration.ofSeconds(2);

  interface Call<T> {
    T on(ThriftHiveMetastore.Client thrift) throws TException;
  }

  interface Action {
    void on(ThriftHiveMetastore.Client thrift) throws TException;
  }

  /** A call was sent and no answer came, so it may or may not have been carried out. */
  static final class NoAnswer extends IOException {
    private static final long serialVersionUID = 1;

    NoAnswer(TException cause) {
      super(reason(cause), cause);
    }
  }

  private record Outage(Instant end, String reason) {}

  private final MetastoreSettings settings;
  private final InstantSource clock;
  private final BlockingDeque<MetastoreConnection> idle = new LinkedBlockingDeque<>(MOST_IDLE);
  private volatile int preferred;
  private volatile @Nullable Outage outage;

  MetastoreClient(MetastoreSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
  }

  /** A call that may be repeated, as it is once if its server goes away. */
  <T> T read(Call<T> call) {
    try {
      return once(call);
    } catch (NoAnswer e) {
      if (Throwables.getRootCause(e) instanceof SocketTimeoutException) {
        throw unanswered(e);
      }
      return write(call);
    }
  }

  /** The same for an object that may not exist. */
  <T> Optional<T> find(Call<T> call) {
    return read(
        thrift -> {
          try {
            return Optional.of(call.on(thrift));
          } catch (NoSuchObjectException _) {
            return Optional.empty();
          }
        });
  }

  /** A call that must not be repeated. If its outcome is unknown, the cause is {@link NoAnswer}. */
  <T> T write(Call<T> call) {
    try {
      return once(call);
    } catch (NoAnswer e) {
      throw unanswered(e);
    }
  }

  void run(Action action) {
    write(
        thrift -> {
          action.on(thrift);
          return true;
        });
  }

  /** Whether the failure says that this metastore's version lacks the call. */
  static boolean isUnknownCall(Throwable failure) {
    return Throwables.getRootCause(failure) instanceof TApplicationException e
        && e.getType() == TApplicationException.UNKNOWN_METHOD;
  }

  @Override
  public void close() {
    for (MetastoreConnection each; (each = idle.poll()) != null; ) {
      each.close();
    }
  }

  private <T> T once(Call<T> call) throws NoAnswer {
    MetastoreConnection connection = borrow();
    boolean usable = false;
    try {
      T answer = call.on(connection.thrift());
      usable = true;
      return answer;
    } catch (TTransportException | TProtocolException e) {
      throw new NoAnswer(e);
    } catch (TException e) {
      usable = true;
      throw e instanceof AlreadyExistsException
          ? new SkepException(ErrorCode.ALREADY_EXISTS, reason(e), e)
          : new SkepException(
              ErrorCode.INVALID_OPERATION, "The metastore refused: " + reason(e), e);
    } finally {
      if (!usable || !idle.offerFirst(connection)) {
        connection.close();
      }
    }
  }

  private MetastoreConnection borrow() {
    if (idle.poll() instanceof MetastoreConnection kept) {
      try {
        kept.prepare(settings.timeout());
        return kept;
      } catch (TException _) {
        // The others lead to the same server.
        kept.close();
        close();
      }
    }
    if (outage instanceof Outage last && clock.instant().isBefore(last.end())) {
      throw unreachable(last);
    }
    List<String> reasons = new ArrayList<>();
    int first = preferred;
    for (int i = 0; i < settings.uris().size(); i++) {
      int position = (first + i) % settings.uris().size();
      URI uri = settings.uris().get(position);
      try {
        MetastoreConnection fresh = MetastoreConnection.open(uri, settings);
        preferred = position;
        return fresh;
      } catch (IOException | TException e) {
        reasons.add(uri + " (" + reason(e) + ")");
      }
    }
    var found = new Outage(clock.instant().plus(REST), String.join(", ", reasons));
    outage = found;
    throw unreachable(found);
  }

  private static SkepException unreachable(Outage outage) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION, "Cannot reach the metastore at " + outage.reason());
  }

  private static SkepException unanswered(NoAnswer cause) {
    String limit =
        Throwables.getRootCause(cause) instanceof SocketTimeoutException
            ? " (setting " + MetastoreSettings.TIMEOUT.name() + ")"
            : "";
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "The metastore did not answer: " + cause.getMessage() + limit,
        cause);
  }

  private static String reason(Exception failure) {
    Throwable root = Throwables.getRootCause(failure);
    return root instanceof UnknownHostException
        ? "unknown host"
        : Objects.requireNonNullElse(root.getMessage(), root.toString());
  }
}
