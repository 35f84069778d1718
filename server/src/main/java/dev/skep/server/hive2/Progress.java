package dev.skep.server.hive2;

import dev.skep.server.session.Operation;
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

  /** Off by default: the bar holds back the log, and crashes a Beeline that lacks Jansi. */
  private static final String DRAW_BAR = "hive.server2.in.place.progress";

  private final Operation operation;
  private boolean isDrawn;

  Progress(Operation operation) {
    this.operation = operation;
  }

  /** The figures are always there; the status tells Beeline whether to draw them. */
  synchronized TProgressUpdateResp report(boolean isDone) {
    isDrawn |= !isDone && operation.session().settings().flag(DRAW_BAR, false);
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
    return new TProgressUpdateResp(
        HEADERS,
        List.of(row),
        share,
        isDrawn ? status : TJobExecutionStatus.NOT_AVAILABLE,
        "PROGRESS",
        operation.startedAt().toEpochMilli());
  }
}
