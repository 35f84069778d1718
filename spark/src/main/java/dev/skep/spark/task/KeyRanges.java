package dev.skep.spark.task;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.binaryTypeInfo;

import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.render.PlanSql;
import dev.skep.engine.statement.Workspace;
import dev.skep.spark.wire.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.io.BytesWritable;

/**
 * Cuts an order into ranges of about equal size. All tasks have one sample, and so the same cuts.
 */
final class KeyRanges {
  private final List<BytesWritable> cuts = new ArrayList<>();

  KeyRanges(Workspace workspace, Work.Target.Ranges ranges) {
    List<BytesWritable> sample = new ArrayList<>();
    workspace.execution().stream(
        "SELECT %s FROM (%s) ORDER BY 1"
            .formatted(PlanSql.sortKey(ranges.order()), workspace.local().select(ranges.sample())),
        List.of(binaryTypeInfo),
        (columns, count) -> {
          for (int row = 0; row < count; row++) {
            sample.add(new BytesWritable(key(columns[0], row).copyBytes()));
          }
        });
    for (int range = 1; range < ranges.partitions() && !sample.isEmpty(); range++) {
      cuts.add(sample.get((int) ((long) sample.size() * range / ranges.partitions())));
    }
  }

  /** The range of a row, from its {@link PlanSql#sortKey}. Equal keys get the same one. */
  int rangeOf(VectorReader keys, int row) {
    int found = Collections.binarySearch(cuts, key(keys, row));
    return found < 0 ? -found - 1 : found + 1;
  }

  private static BytesWritable key(VectorReader keys, int row) {
    return (BytesWritable) Objects.requireNonNull(keys.read(row));
  }
}
