package dev.skep.server.operation;

import dev.skep.model.ResultColumn;
import dev.skep.rows.Batch;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import dev.skep.server.session.Command;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a command's rows into batches. */
final class RowBatches {
  private static final int ROWS_PER_BATCH = 4096;

  private RowBatches() {}

  static void encode(List<ResultColumn> columns, List<Command.Row> rows, Consumer<Batch> out) {
    List<Encoding> encodings =
        columns.stream().map(column -> Encoding.of(column.type().name())).toList();
    BatchBuilder builder = new BatchBuilder(encodings);
    for (int start = 0; start < rows.size(); start += ROWS_PER_BATCH) {
      for (Command.Row row : rows.subList(start, Math.min(rows.size(), start + ROWS_PER_BATCH))) {
        for (int i = 0; i < encodings.size(); i++) {
          add(builder.column(i), encodings.get(i), row.cells().get(i));
        }
      }
      out.accept(builder.build());
    }
  }

  private static void add(
      BatchBuilder.ColumnBuilder column, Encoding encoding, @Nullable Object cell) {
    switch (cell) {
      case null -> column.addNull();
      case byte[] bytes -> column.addBytes(bytes, 0, bytes.length);
      case Boolean flag when encoding == Encoding.LONG -> column.addLong(flag ? 1 : 0);
      case Number number when encoding == Encoding.LONG -> column.addLong(number.longValue());
      case Number number when encoding == Encoding.DOUBLE -> column.addDouble(number.doubleValue());
      default -> column.addString(cell.toString());
    }
  }
}
