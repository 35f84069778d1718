package dev.skep.spark.task;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.binaryTypeInfo;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.intTypeInfo;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.render.PlanSql;
import dev.skep.engine.statement.Workspace;
import dev.skep.spark.link.Task;
import dev.skep.spark.wire.Work;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.io.NonSyncDataOutputBuffer;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Deals a task's rows into blocks, for each partition of a shuffle. */
final class ShuffleOutput {
  private static final int ALL_BUFFERS_BYTES = 16 << 20;

  private final Task task;
  private final Work.Output.Shuffled output;
  private final RowBlocks rows;
  private final NonSyncDataOutputBuffer[] buffers;
  private final int blockBytes;

  ShuffleOutput(Task task, Work.Output.Shuffled output) {
    this.task = task;
    this.output = output;
    rows = new RowBlocks(output.columns());
    buffers = new NonSyncDataOutputBuffer[output.target().partitions()];
    Arrays.setAll(buffers, _ -> new NonSyncDataOutputBuffer());
    blockBytes = Math.clamp(ALL_BUFFERS_BYTES / buffers.length, 2 << 10, 256 << 10);
  }

  /** Reads a row's buffer from the column that follows its values. */
  private interface Dealer {
    int buffer(VectorReader last, int row);
  }

  void run(Workspace workspace, Plan plan) {
    switch (output.target()) {
      case Work.Target.One _ -> deal(workspace, plan, "0", intTypeInfo, (_, _) -> 0);
      case Work.Target.Hashed(List<Work.Key> keys, int partitions) -> {
        String values = keys.stream().map(ShuffleOutput::hashed).collect(Collectors.joining(", "));
        deal(
            workspace,
            plan,
            PlanSql.bucket(values, partitions),
            intTypeInfo,
            (last, row) -> (int) last.getLong(row));
      }
      case Work.Target.Ranges ranges ->
          deal(
              workspace,
              plan,
              PlanSql.sortKey(ranges.order()),
              binaryTypeInfo,
              new KeyRanges(workspace, ranges)::rangeOf);
    }
    for (int i = 0; i < buffers.length; i++) {
      flush(i);
    }
  }

  private void deal(Workspace workspace, Plan plan, String last, TypeInfo type, Dealer dealer) {
    List<String> items = new ArrayList<>(output.columns().stream().map(Column::sqlName).toList());
    List<TypeInfo> types = new ArrayList<>(output.columns().stream().map(Column::type).toList());
    items.add("CAST(" + last + " AS " + DuckTypes.sql(type) + ")");
    types.add(type);
    workspace.execution().stream(
        "SELECT " + String.join(", ", items) + " FROM (" + workspace.local().select(plan) + ")",
        types,
        (columns, count) -> add(columns, count, dealer));
  }

  private static String hashed(Work.Key key) {
    String name = key.column().sqlName();
    return switch (key.form()) {
      case VALUE -> name;
      case DIGITS -> "trim(CAST(" + name + " AS VARCHAR), '-0.')";
      case TRIMMED -> "rtrim(" + name + ")";
    };
  }

  private void add(VectorReader[] columns, int count, Dealer dealer) throws IOException {
    VectorReader last = columns[columns.length - 1];
    for (int row = 0; row < count; row++) {
      int target = dealer.buffer(last, row);
      rows.write(columns, row, buffers[target]);
      if (buffers[target].getLength() >= blockBytes) {
        flush(target);
      }
    }
  }

  private void flush(int target) {
    NonSyncDataOutputBuffer buffer = buffers[target];
    if (buffer.getLength() > 0) {
      task.emit(
          output.target() instanceof Work.Target.One(int partition) ? partition : target,
          Arrays.copyOf(buffer.getData(), buffer.getLength()));
      buffer.reset();
    }
  }
}
