package dev.skep.server.hive2;

import dev.skep.model.SkepException;
import java.util.List;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.hive.service.rpc.thrift.TStatusCode;

/** The status that begins every reply. */
final class Statuses {
  private Statuses() {}

  static TStatus success() {
    return new TStatus(TStatusCode.SUCCESS_STATUS);
  }

  static TStatus failure(SkepException failure) {
    var status = new TStatus(TStatusCode.ERROR_STATUS);
    status.setSqlState(failure.code().sqlState());
    status.setErrorCode(failure.code().vendorCode());
    status.setErrorMessage(failure.getMessage());
    // Clients look for phrases here too. Old drivers parse it as "*class:message:frames:index".
    status.setInfoMessages(
        List.of("*org.apache.hive.service.cli.HiveSQLException:" + failure.getMessage() + ":0:-1"));
    return status;
  }
}
