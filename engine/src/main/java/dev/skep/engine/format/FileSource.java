package dev.skep.engine.format;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.plan.Column;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Files that Java reads, as a source of rows: the wanted columns, then maybe each row's position,
 * then maybe its file's index.
 */
public final class FileSource implements RowSource {
  /** Below this size, a poor estimate cannot make a join slow. */
  private static final long SAMPLED_BYTES = 256 << 10;

  private static final int GUESSED_BYTES_PER_VALUE = 8;

  /**
   * Where a format cannot tell how many rows precede a split, each split has so many bits of
   * positions to itself.
   */
  private static final int POSITION_BITS = 40;

  private final StatementContext context;
  private final Scan scan;
  private final FormatReader format;
  private final List<TableFile> files;

  private final List<Column> columns = new ArrayList<>();

  private FileSource(
      StatementContext context, Scan scan, FormatReader format, List<TableFile> files) {
    this.context = context;
    this.scan = scan;
    this.format = format;
    this.files = files;
    scan.columns().forEach(column -> columns.add(new Column(columns.size(), column.type())));
    if (scan.withRowPosition()) {
      columns.add(new Column(columns.size(), TypeInfoFactory.longTypeInfo));
    }
    if (scan.withFileIndex() || columns.isEmpty()) {
      columns.add(new Column(columns.size(), TypeInfoFactory.intTypeInfo));
    }
  }

  /** One part that reads the files, or none if there are none. */
  public static List<ScanPart> parts(
      StatementContext context,
      Execution execution,
      Scan scan,
      FormatReader format,
      List<TableFile> files) {
    if (files.isEmpty()) {
      return List.of();
    }

    var source = new FileSource(context, scan, format, files);
    List<String> names = Lists.transform(source.columns, Column::sqlName);
    int width = scan.columns().size();
    return List.of(
        new ScanPart(
            execution.source(source),
            List.of(),
            names.subList(0, width),
            names.getLast(),
            scan.withRowPosition() ? names.get(width) : "",
            files));
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long estimatedRows() {
    long bytes = files.stream().mapToLong(TableFile::size).sum();
    TableFile largest = Collections.max(files, Comparator.comparingLong(TableFile::size));
    long sampled = bytes < SAMPLED_BYTES ? -1 : largest.read(() -> format.estimateRows(largest));
    // A metastore's statistics, which may be stale, still tell how large a row is.
    Map<String, String> properties = scan.format().settings();
    if (sampled < 0
        && Longs.tryParse(properties.getOrDefault("numRows", "")) instanceof Long rows
        && rows > 0
        && Longs.tryParse(properties.getOrDefault("totalSize", "")) instanceof Long size
        && size > 0) {
      return (long) ((double) bytes / (double) size * (double) rows);
    }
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
      List<Split> all = file.read(() -> format.splits(file));
      for (long number = scan.slice().start(all.size());
          number < scan.slice().end(all.size());
          number++) {
        Split split = all.get((int) number);
        long position = number << POSITION_BITS;
        splits.add(() -> new FileReader(index, file.read(split::open), position));
      }
    }
    return splits;
  }

  @Override
  public void close() {
    scan.unread().warning(scan.format().name()).ifPresent(context::warn);
  }

  private final class FileReader implements Reader {
    private final int index;
    private final Reader rows;
    private long position;

    FileReader(int index, Reader rows, long position) {
      this.position = position;
      this.index = index;
      this.rows = rows;
    }

    @Override
    public int read(VectorWriter[] vectors, int capacity) {
      int count = files.get(index).read(() -> rows.read(vectors, capacity));
      if (scan.withRowPosition() && !format.givesRowPositions()) {
        VectorWriter positions = vectors[scan.columns().size()];
        for (int row = 0; row < count; row++) {
          positions.setLong(row, position++);
        }
      }
      if (scan.withFileIndex()) {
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
