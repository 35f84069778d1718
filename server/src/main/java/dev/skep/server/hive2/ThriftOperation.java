package dev.skep.server.hive2;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Operation;
import dev.skep.server.session.OperationState;
import dev.skep.server.session.Slice;
import java.time.Duration;
import java.util.ArrayList;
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
  static final short FETCH_LOG = 1;

  /** The most that one fetch gives. */
  private static final long PAGE_BYTES = 8 << 20;

  /** A result up to this size is kept until it is closed, so that a client can read it again. */
  private static final long REWIND_BYTES = 1 << 20;

  private final Operation operation;
  private final TProtocolVersion version;
  private final boolean hasClientTimeout;

  private final Progress progress;
  private final LogCursor log;
  private long position;
  private boolean hidesOffsets;

  ThriftOperation(Operation operation, TProtocolVersion version, boolean hasClientTimeout) {
    this.operation = operation;
    this.version = version;
    this.hasClientTimeout = hasClientTimeout;
    operation.keep(REWIND_BYTES);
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
    return operation.awaitRows(DEFAULT_FETCH_SIZE, PAGE_BYTES, timeout);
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
    Page page = take(fromStart, maxRows, request.getMaxRows() <= 0, caller);
    return reply(operation.columns().stream().map(it -> ColumnKind.of(it.type())).toList(), page);
  }

  /**
   * Waits for the next rows. Clients take an empty page for the end, and some a short one, so only
   * its size in bytes cuts a page short.
   */
  private synchronized Page take(
      boolean fromStart, long maxRows, boolean isDefaultSize, Caller caller) {
    if (fromStart && !operation.rewind()) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "returning to the first row of a result larger than 1 MB");
    }
    long offset = fromStart ? 0 : position;
    position = offset;
    List<Slice> slices = new ArrayList<>();
    long bytes = 0;
    while (position - offset < maxRows && bytes < PAGE_BYTES && !operation.isExhausted()) {
      Optional<Slice> next = operation.next(maxRows - (position - offset), POLL);
      if (next.isPresent()) {
        slices.add(next.get());
        position += next.get().rowCount();
        bytes += next.get().size();
      } else if (!operation.isExhausted()) {
        caller.checkPresent(operation);
      }
    }
    // After ResultSet.setFetchSize(0), Hive's driver 4.1 waits for ever for any offset but 0.
    hidesOffsets |= offset == 0 && isDefaultSize;
    return new Page(hidesOffsets ? 0 : offset, slices, !operation.isExhausted());
  }

  private TFetchResultsResp reply(List<ColumnKind> kinds, Page page) {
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
