package dev.skep.server.hive2;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.model.SkepException;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.syntax.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hive.service.rpc.thrift.TCancelOperationReq;
import org.apache.hive.service.rpc.thrift.TCancelOperationResp;
import org.apache.hive.service.rpc.thrift.TCloseOperationReq;
import org.apache.hive.service.rpc.thrift.TCloseOperationResp;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementResp;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusReq;
import org.apache.hive.service.rpc.thrift.TGetQueryIdReq;
import org.apache.hive.service.rpc.thrift.TGetQueryIdResp;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataReq;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationType;
import org.apache.thrift.TApplicationException;
import org.jspecify.annotations.Nullable;

/** The methods that run a statement, and that follow, fetch and end any operation. */
final class StatementMethods {
  /** Hive's driver ignores a cancel that comes before it has the statement's handle. */
  private static final Duration WAIT_FOR_COLUMNS = Duration.ofMillis(50);

  private final Sessions sessions;

  StatementMethods(Sessions sessions) {
    this.sessions = sessions;
  }

  void addTo(Methods methods) {
    methods.add("ExecuteStatement", TExecuteStatementReq::new, this::execute);
    methods.add(
        "GetOperationStatus",
        TGetOperationStatusReq::new,
        (caller, request) ->
            find(caller, request.getOperationHandle())
                .status(request.isGetProgressUpdate(), caller));
    methods.add(
        "GetResultSetMetadata",
        TGetResultSetMetadataReq::new,
        (caller, request) -> {
          var reply = new TGetResultSetMetadataResp(Statuses.success());
          reply.setSchema(find(caller, request.getOperationHandle()).schema(caller));
          return reply;
        });
    methods.add("FetchResults", TFetchResultsReq::new, this::fetch);
    methods.add(
        "CancelOperation",
        TCancelOperationReq::new,
        (caller, request) -> {
          find(caller, request.getOperationHandle()).operation().cancel();
          return new TCancelOperationResp(Statuses.success());
        });
    methods.add(
        "CloseOperation",
        TCloseOperationReq::new,
        (caller, request) -> {
          ThriftOperation found = find(caller, request.getOperationHandle());
          ThriftSession.of(found.operation().session()).close(found);
          return new TCloseOperationResp(Statuses.success());
        });
    methods.add(
        "GetQueryId",
        TGetQueryIdReq::new,
        (caller, request) ->
            new TGetQueryIdResp(find(caller, request.getOperationHandle()).operation().id()),
        status -> new TApplicationException(status.getErrorMessage()));
  }

  /** Whether a statement will give rows, for clients that must be told before it is compiled. */
  static boolean looksLikeQuery(String sql) {
    Tokens tokens = new Tokens(sql);
    if (tokens.acceptAny("EXPLAIN", "SHOW", "DESCRIBE", "DESC", "LIST")) {
      return true;
    }
    if (!tokens.acceptAny("SELECT", "WITH", "FROM", "VALUES", "(")) {
      return false;
    }
    while (!tokens.atEnd()) {
      if (tokens.next().equalsIgnoreCase("INSERT")) {
        return false;
      }
    }
    return true;
  }

  private ThriftOperation find(Caller caller, @Nullable TOperationHandle handle) {
    Session session = caller.session(Handles.sessionId(handle), sessions);
    return ThriftSession.of(session).find(Handles.operationId(handle));
  }

  private TFetchResultsResp fetch(Caller caller, TFetchResultsReq request) {
    TOperationHandle handle = request.getOperationHandle();
    ThriftSession session = ThriftSession.of(caller.session(Handles.sessionId(handle), sessions));
    String id = Handles.operationId(handle);
    try {
      return session.find(id).fetch(request, caller);
    } catch (SkepException e) {
      // Hive's driver 4.1 stops the thread that fetches ahead only after it has closed the
      // operation.
      // An error that came before that would make its close throw, and leave the thread running.
      if (!session.isOpen(id) && request.getFetchType() != ThriftOperation.FETCH_LOG) {
        Uninterruptibles.sleepUninterruptibly(ThriftOperation.POLL);
      }
      throw e;
    }
  }

  private TExecuteStatementResp execute(Caller caller, TExecuteStatementReq request) {
    Session session =
        caller.confirmedSession(Handles.sessionId(request.getSessionHandle()), sessions);
    String sql = requireNonNull(request.getStatement());
    ThriftSession thrift = ThriftSession.of(session);
    Duration timeout =
        Duration.ofSeconds(Math.clamp(request.getQueryTimeout(), 0, Integer.MAX_VALUE));
    Map<String, String> overlay = request.isSetConfOverlay() ? request.getConfOverlay() : Map.of();
    Operation operation = session.execute(sql, List.of(), timeout, overlay);
    ThriftOperation started = thrift.add(operation, timeout.isPositive());
    try {
      boolean hasResultSet;
      if (request.isRunAsync()) {
        hasResultSet = awaitCompilation(started, sql);
      } else {
        started.await(caller);
        hasResultSet = !operation.columns().isEmpty();
      }
      var reply = new TExecuteStatementResp(Statuses.success());
      reply.setOperationHandle(
          new TOperationHandle(
              Handles.of(operation), TOperationType.EXECUTE_STATEMENT, hasResultSet));
      return reply;
    } catch (RuntimeException e) {
      thrift.close(started);
      throw e;
    }
  }

  /**
   * Says whether there will be a result set. As in Hive, a mistake in the statement is thrown here,
   * while a failure at run time leaves a handle, by which the client reads the log.
   */
  private static boolean awaitCompilation(ThriftOperation started, String sql) {
    boolean isKnown = started.poll(WAIT_FOR_COLUMNS);
    Operation operation = started.operation();
    Optional<SkepException> failure = operation.failure();
    if (failure.isPresent() && failure.get().code().leadingPhrase().contains("compiling")) {
      throw failure.get();
    }
    return !operation.columns().isEmpty() || (!isKnown && looksLikeQuery(sql));
  }
}
