package dev.skep.spark.task;

import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.plan.Column;
import dev.skep.spark.link.Task;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hive.ql.io.NonSyncDataInputBuffer;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** A task's partition of a shuffle, as a source of rows. */
final class ShuffleSource implements RowSource {
  private final Task task;
  private final int feed;
  private final List<Column> columns;
  private final long estimatedRows;

  ShuffleSource(Task task, int feed, List<Column> columns, long estimatedRows) {
    this.estimatedRows = estimatedRows;
    this.task = task;
    this.feed = feed;
    this.columns = columns;
  }

  @Override
  public List<Column> columns() {
    return columns.isEmpty() ? List.of(new Column(0, TypeInfoFactory.booleanTypeInfo)) : columns;
  }

  @Override
  public long estimatedRows() {
    return estimatedRows;
  }

  @Override
  public List<RowSource.Split> splits() {
    return List.of(() -> new BlockReader(task.read(feed)));
  }

  private final class BlockReader implements RowSource.Reader {
    private final Iterator<byte[]> blocks;
    private final RowBlocks rows = new RowBlocks(columns);
    private final NonSyncDataInputBuffer in = new NonSyncDataInputBuffer();
    private byte[] block = {};

    BlockReader(Iterator<byte[]> blocks) {
      this.blocks = blocks;
    }

    @Override
    public int read(VectorWriter[] vectors, int capacity) throws IOException {
      int count = 0;
      for (; count < capacity; count++) {
        if (in.getPosition() == block.length) {
          if (!blocks.hasNext()) {
            break;
          }
          block = blocks.next();
          in.reset(block, block.length);
        }
        rows.read(in, block, vectors, count);
        if (columns.isEmpty()) {
          vectors[0].setBoolean(count, true);
        }
      }
      return count;
    }

    @Override
    public void close() {}
  }
}
