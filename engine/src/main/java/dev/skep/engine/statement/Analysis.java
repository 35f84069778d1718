package dev.skep.engine.statement;

import dev.skep.engine.context.ResultSink;
import dev.skep.model.ResultColumn;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.rows.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What EXPLAIN ANALYZE adds to a plan. It runs the queries and drops their rows, so nothing is
 * written.
 */
final class Analysis implements ResultSink {
  private long rows;

  private Analysis() {}

  static List<String> run(List<Planned.Step> steps, Workspace workspace) {
    Analysis counter = new Analysis();
    long start = System.nanoTime();
    for (Planned.Step step : steps) {
      workspace.runner().deliver(step.plan(), counter);
    }
    workspace.execution().finish();
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "Ran: rows=%d time=%.3f ms",
            counter.rows,
            (System.nanoTime() - start) / 1e6));
    workspace.functions().profile(false).stream()
        .filter(use -> use.calls() > 0)
        .forEach(use -> lines.add(line(use)));
    return lines;
  }

  private static String line(FunctionUse use) {
    return String.format(
        Locale.ROOT,
        "  Function %s%s: calls=%d nulls=%d failures=%d time=%.3f ms (%d ns per call)",
        use.name(),
        use.version() == 0 ? "" : " version " + use.version(),
        use.calls(),
        use.nulls(),
        use.failures(),
        use.nanos() / 1e6,
        use.nanos() / use.calls());
  }

  @Override
  public void rows(Batch batch) {
    rows += batch.rowCount();
  }

  @Override
  public void columns(List<ResultColumn> columns) {}

  @Override
  public void updateCount(long count) {}

  @Override
  public void progress(double fraction) {}
}
