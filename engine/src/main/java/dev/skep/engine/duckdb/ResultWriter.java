package dev.skep.engine.duckdb;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.plan.Expr;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import java.time.ZoneId;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Gathers a result's rows into batches for the client. */
final class ResultWriter {
  private static final int BATCH_ROWS = 8192;
  private static final int BATCH_BYTES = 1 << 20;
  // The size is looked at after this many rows, so that wide rows make short batches.
  private static final int STEP_ROWS = 64;

  private final ResultSink sink;
  private final BatchBuilder batch;
  private final ResultColumnWriter[] columns;
  private long count;

  ResultWriter(List<TypeInfo> types, ZoneId zone, ResultSink sink) {
    this.sink = sink;
    batch = new BatchBuilder(types.stream().map(type -> Encoding.of(type.getTypeName())).toList());
    columns = new ResultColumnWriter[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ResultColumnWriter(types.get(i), zone, batch.column(i));
    }
  }

  void add(VectorReader[] vectors, int rows) {
    for (int from = 0; from < rows; from += STEP_ROWS) {
      for (int i = 0; i < columns.length; i++) {
        columns[i].add(vectors[i], from, Math.min(rows, from + STEP_ROWS));
      }
      if (batch.rowCount() >= BATCH_ROWS || batch.size() >= BATCH_BYTES) {
        flush();
      }
    }
  }

  void add(List<Expr.Literal> row) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].add(row.get(i).value());
    }
  }

  /** Sends what is held, and gives the count of all rows sent. */
  long flush() {
    if (batch.rowCount() > 0) {
      count += batch.rowCount();
      sink.rows(batch.build());
    }
    return count;
  }
}
