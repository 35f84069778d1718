package dev.skep.tests.hive2;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** Thrift's generated client with one session, which is what Python's and other clients wrap. */
final class RawClient implements AutoCloseable {
  final TCLIService.Client calls;
  final TOpenSessionResp opened;
  private final TSocket socket;

  RawClient(int port, String user, int version) throws TException {
    socket = new TSocket("127.0.0.1", port);
    socket.open();
    calls = new TCLIService.Client(new TBinaryProtocol(socket));
    var request = new TOpenSessionReq(TProtocolVersion.findByValue(version - 1));
    request.setUsername(user);
    opened = calls.OpenSession(request);
  }

  TSessionHandle session() {
    return opened.getSessionHandle();
  }

  /** Runs a statement to its end. */
  TOperationHandle execute(String sql) throws TException {
    var reply = calls.ExecuteStatement(new TExecuteStatementReq(session(), sql));
    assertThat(reply.getStatus().getErrorMessage()).isNull();
    return reply.getOperationHandle();
  }

  TFetchResultsResp fetch(TOperationHandle operation, int rows) throws TException {
    return calls.FetchResults(new TFetchResultsReq(operation, TFetchOrientation.FETCH_NEXT, rows));
  }

  /** Hangs up without closing the session. */
  @Override
  public void close() {
    socket.close();
  }
}
