package dev.skep.server.hive2;

import dev.skep.server.operation.Operation;
import java.util.List;
import org.apache.hive.service.rpc.thrift.TJobExecutionStatus;
import org.apache.hive.service.rpc.thrift.TProgressUpdateResp;

/** An operation's progress, in the nine columns that Beeline's table must have. */
final class Progress {
  private static final List<String> HEADERS =
      List.of(
          "VERTICES",
          "MODE",
          "STATUS",
          "TOTAL",
          "COMPLETED",
          "RUNNING",
          "PENDING",
          "FAILED",
          "KILLED");

  private final Operation operation;
  private volatile boolean wasShown;

  Progress(Operation operation) {
    this.operation = operation;
  }

  /** A statement that is done by the first report shows no table. */
  TProgressUpdateResp report(boolean isDone) {
    long start = operation.startedAt().toEpochMilli();
    if (isDone && !wasShown) {
      return new TProgressUpdateResp(
          List.of(), List.of(), 1, TJobExecutionStatus.NOT_AVAILABLE, "", start);
    }
    wasShown = true;
    boolean hasFailed = operation.failure().isPresent();
    double share = isDone && !hasFailed ? 1 : operation.progress();
    long percent = (long) (share * 100);
    List<String> row =
        List.of(
            "Statement",
            "worker",
            operation.state().name(),
            "100",
            Long.toString(percent),
            isDone ? "0" : "1",
            Long.toString(100 - percent),
            hasFailed ? "1" : "0",
            "0");
    var status = isDone ? TJobExecutionStatus.COMPLETE : TJobExecutionStatus.IN_PROGRESS;
    return new TProgressUpdateResp(HEADERS, List.of(row), share, status, "PROGRESS", start);
  }
}
