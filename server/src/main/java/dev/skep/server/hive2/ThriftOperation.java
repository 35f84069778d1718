package dev.skep.server.hive2;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Operation;
import dev.skep.server.session.OperationState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusResp;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TTableSchema;

/** An operation as a Thrift client sees it. */
final class ThriftOperation {
  /** How long a call waits for news. A driver's cancel queues behind it on the same connection. */
  static final Duration POLL = Duration.ofMillis(250);

  static final int DEFAULT_FETCH_SIZE = 50_000;
  private static final short FETCH_LOG = 1;

  private final Operation operation;
  private final TProtocolVersion version;
  private final boolean hasClientTimeout;
  private final Cursor cursor;
  private final Progress progress;
  private final LogCursor log;
  private volatile boolean hasFilledAFetch;
  private volatile boolean hidesOffsets;

  ThriftOperation(Operation operation, TProtocolVersion version, boolean hasClientTimeout) {
    this.operation = operation;
    this.version = version;
    this.hasClientTimeout = hasClientTimeout;
    this.cursor = new Cursor(operation);
    this.log = new LogCursor(operation);
    this.progress = new Progress(operation);
  }

  Operation operation() {
    return operation;
  }

  /**
   * Waits a little, and says whether the client should stop polling. That is so when the statement
   * has ended, or a full fetch is waiting: a client that blocks in a fetch cannot cancel.
   */
  boolean poll(Duration timeout) {
    try {
      return cursor.readAhead(DEFAULT_FETCH_SIZE, timeout);
    } catch (SkepException e) {
      if (operation.failure().isEmpty()) {
        throw e;
      }
      return true;
    }
  }

  /** Waits until the client would stop polling, and throws the statement's failure. */
  void await(Caller caller) {
    while (!poll(POLL)) {
      caller.checkPresent(operation);
    }
    throwFailure();
  }

  TGetOperationStatusResp status(boolean withProgress, Caller caller) {
    boolean isReady = poll(POLL);
    if (!isReady) {
      caller.checkPresent(operation);
    }
    var reply = new TGetOperationStatusResp(Statuses.success());
    reply.setOperationStarted(operation.startedAt().toEpochMilli());
    operation.endedAt().ifPresent(end -> reply.setOperationCompleted(end.toEpochMilli()));
    Optional<SkepException> failure = operation.failure();
    if (failure.isPresent()) {
      describeFailure(reply, failure.get());
    } else if (isReady) {
      reply.setOperationState(TOperationState.FINISHED_STATE);
      reply.setNumModifiedRows(operation.updateCount());
    } else {
      reply.setOperationState(
          operation.state() == OperationState.QUEUED
              ? TOperationState.PENDING_STATE
              : TOperationState.RUNNING_STATE);
    }
    if (isReady || failure.isPresent() || !operation.columns().isEmpty()) {
      reply.setHasResultSet(!operation.columns().isEmpty());
    }
    if (withProgress) {
      reply.setProgressUpdateResponse(progress.report(isReady));
    }
    return reply;
  }

  TTableSchema schema(Caller caller) {
    while (operation.columns().isEmpty() && !operation.await(POLL)) {
      caller.checkPresent(operation);
    }
    throwFailure();
    return ThriftSchema.of(operation.columns(), version);
  }

  TFetchResultsResp fetch(TFetchResultsReq request, Caller caller) {
    TFetchOrientation orientation = request.getOrientation();
    boolean fromStart = orientation == TFetchOrientation.FETCH_FIRST;
    if (!fromStart && orientation != TFetchOrientation.FETCH_NEXT) {
      throw new SkepException(ErrorCode.UNSUPPORTED, "the fetch orientation " + orientation);
    }
    long maxRows = request.getMaxRows() > 0 ? request.getMaxRows() : DEFAULT_FETCH_SIZE;
    if (request.getFetchType() == FETCH_LOG) {
      return reply(List.of(ColumnKind.TEXT), log.take(fromStart, maxRows));
    }
    if (fromStart) {
      cursor.rewind();
    }
    Cursor.Page page = cursor.take(maxRows, caller);
    // After ResultSet.setFetchSize(0), Hive's driver 4.1 waits for ever for any offset but 0.
    hidesOffsets |= page.offset() == 0 && request.getMaxRows() <= 0;
    hasFilledAFetch |= page.slices().stream().mapToLong(Slice::rowCount).sum() == maxRows;
    return rows(page);
  }

  /** Says whether its client may be fetching ahead, which begins after a full fetch. */
  boolean close() {
    operation.close();
    cursor.shrink();
    return hasFilledAFetch;
  }

  /**
   * Answers a fetch that follows the close. Hive's driver 4.1 stops the thread that fetches ahead
   * only afterwards, and an error there would make its {@code close} throw and leave that thread.
   */
  Optional<TFetchResultsResp> fetchLate(TFetchResultsReq request) {
    return request.getFetchType() != FETCH_LOG
            && request.getOrientation() == TFetchOrientation.FETCH_NEXT
        ? cursor.takeLate().map(this::rows)
        : Optional.empty();
  }

  private TFetchResultsResp rows(Cursor.Page page) {
    return reply(
        operation.columns().stream().map(it -> ColumnKind.of(it.type())).toList(),
        hidesOffsets ? new Cursor.Page(0, page.slices(), page.hasMore()) : page);
  }

  private TFetchResultsResp reply(List<ColumnKind> kinds, Cursor.Page page) {
    var reply = new TFetchResultsResp(Statuses.success());
    reply.setResults(RowSets.of(version, page.offset(), kinds, page.slices()));
    reply.setHasMoreRows(page.hasMore());
    return reply;
  }

  private void describeFailure(TGetOperationStatusResp reply, SkepException failure) {
    reply.setSqlState(failure.code().sqlState());
    reply.setErrorCode(failure.code().vendorCode());
    reply.setErrorMessage(failure.getMessage());
    if (failure.code() == ErrorCode.CANCELLED) {
      reply.setOperationState(TOperationState.CANCELED_STATE);
    } else if (failure.code() == ErrorCode.TIMED_OUT && hasClientTimeout) {
      // For this state drivers drop the message and name their own timeout.
      reply.setOperationState(TOperationState.TIMEDOUT_STATE);
    } else {
      reply.setOperationState(TOperationState.ERROR_STATE);
    }
  }

  private void throwFailure() {
    Optional<SkepException> failure = operation.failure();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }
}
