package dev.skep.spark.task;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.plan.Column;
import dev.skep.engine.render.PlanSql;
import dev.skep.spark.link.Task;
import dev.skep.spark.wire.Work;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.io.NonSyncDataOutputBuffer;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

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
    buffers = new NonSyncDataOutputBuffer[output.keys().isEmpty() ? 1 : output.partition()];
    Arrays.setAll(buffers, _ -> new NonSyncDataOutputBuffer());
    blockBytes = Math.clamp(ALL_BUFFERS_BYTES / buffers.length, 2 << 10, 256 << 10);
  }

  void run(Execution execution, String select) {
    List<String> items = new ArrayList<>(output.columns().stream().map(Column::sqlName).toList());
    List<TypeInfo> types = new ArrayList<>(output.columns().stream().map(Column::type).toList());
    items.add("CAST(" + bufferSql() + " AS INTEGER)");
    types.add(TypeInfoFactory.intTypeInfo);
    execution.stream(
        "SELECT " + String.join(", ", items) + " FROM (" + select + ")", types, this::add);
    for (int i = 0; i < buffers.length; i++) {
      flush(i);
    }
  }

  private String bufferSql() {
    if (output.keys().isEmpty()) {
      return "0";
    }
    return PlanSql.bucket(
        output.keys().stream().map(ShuffleOutput::hashed).collect(Collectors.joining(", ")),
        buffers.length);
  }

  private static String hashed(Work.Key key) {
    String name = key.column().sqlName();
    return switch (key.form()) {
      case VALUE -> name;
      case DIGITS -> "trim(CAST(" + name + " AS VARCHAR), '-0.')";
      case TRIMMED -> "rtrim(" + name + ")";
    };
  }

  private void add(VectorReader[] columns, int count) throws IOException {
    VectorReader targets = columns[columns.length - 1];
    for (int row = 0; row < count; row++) {
      int target = (int) targets.getLong(row);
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
          output.keys().isEmpty() ? output.partition() : target,
          Arrays.copyOf(buffer.getData(), buffer.getLength()));
      buffer.reset();
    }
  }
}
