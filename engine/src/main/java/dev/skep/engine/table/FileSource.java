package dev.skep.engine.table;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.plan.Column;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Files that Java reads, as a source of rows: the wanted columns, then maybe the file's index. */
final class FileSource implements RowSource {
  /** Below this size, a poor estimate cannot make a join slow. */
  private static final long SAMPLED_BYTES = 256 << 10;

  private static final int GUESSED_BYTES_PER_VALUE = 8;

  private final StatementContext context;
  private final Scan scan;
  private final FormatReader format;
  private final List<TableFile> files;
  private final ScanShare share;
  private final List<Column> columns = new ArrayList<>();

  FileSource(
      StatementContext context,
      Scan scan,
      FormatReader format,
      List<TableFile> files,
      boolean withFileIndex,
      ScanShare share) {
    this.share = share;
    this.context = context;
    this.scan = scan;
    this.format = format;
    this.files = files;
    scan.columns().forEach(column -> columns.add(new Column(columns.size(), column.type())));
    if (withFileIndex || columns.isEmpty()) {
      columns.add(new Column(columns.size(), TypeInfoFactory.intTypeInfo));
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long estimatedRows() {
    long bytes = files.stream().mapToLong(TableFile::size).sum();
    TableFile largest = Collections.max(files, Comparator.comparingLong(TableFile::size));
    long sampled = bytes < SAMPLED_BYTES ? -1 : naming(largest, () -> format.estimateRows(largest));
    return sampled >= 0
        ? (long) ((double) bytes / (double) largest.size() * (double) sampled)
        : 1 + bytes / GUESSED_BYTES_PER_VALUE / Math.max(1, scan.format().columns().size());
  }

  @Override
  public List<Split> splits() {
    List<Split> splits = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      context.checkCancelled();
      int index = i;
      TableFile file = files.get(index);
      List<Split> all = naming(file, () -> format.splits(file));
      for (Split split : all.subList((int) share.start(all.size()), (int) share.end(all.size()))) {
        splits.add(() -> new FileReader(index, naming(file, split::open)));
      }
    }
    return splits;
  }

  @Override
  public void close() {
    scan.unread().warning(scan.format().name()).ifPresent(context::warn);
  }

  private interface Step<T> {
    T run() throws IOException;
  }

  private static <T> T naming(TableFile file, Step<T> step) {
    try {
      return step.run();
    } catch (IOException | RuntimeException | LinkageError e) {
      throw file.unreadable(e);
    }
  }

  private final class FileReader implements Reader {
    private final int index;
    private final Reader rows;

    FileReader(int index, Reader rows) {
      this.index = index;
      this.rows = rows;
    }

    @Override
    public int read(VectorWriter[] vectors, int capacity) {
      int count = naming(files.get(index), () -> rows.read(vectors, capacity));
      if (vectors.length > scan.columns().size()) {
        VectorWriter indexes = vectors[vectors.length - 1];
        for (int row = 0; row < count; row++) {
          indexes.setLong(row, index);
        }
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
