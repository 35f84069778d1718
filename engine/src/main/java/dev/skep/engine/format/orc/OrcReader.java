package dev.skep.engine.format.orc;

import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.FileFormatException;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.SchemaEvolution;
import org.jspecify.annotations.Nullable;

/** Reads ORC in batches, and skips the groups of rows that a scan's domain rules out. */
public final class OrcReader implements FormatReader {
  /** A smaller file is not opened just to find its stripes. */
  private static final long SPLIT_FILE_BYTES = 1 << 20;

  /** The fewest rows that are worth reading a stripe's bytes once more for. */
  private static final long SLICE_ROWS = 250_000;

  private final FileSystems files;
  private final Scan scan;
  private final List<FieldId> ids;
  private final boolean byName;

  /** Some rows of a stripe; the first is counted from the start of the file. */
  private record Slice(StripeInformation stripe, long firstRow, long rows) {}

  public OrcReader(FileSystems files, Scan scan) {
    this.files = files;
    this.scan = scan;
    ids = scan.format().fieldIds();
    byName =
        !HiveConf.getBoolVar(files.conf(), ConfVars.HIVE_ORC_FORCE_POSITIONAL_SCHEMA_EVOLUTION);
  }

  @Override
  public boolean givesRowPositions() {
    return true;
  }

  @Override
  public List<RowSource.Split> splits(TableFile file) throws IOException {
    var losses = new ConversionLosses(scan, file);
    if (file.size() < SPLIT_FILE_BYTES) {
      return List.of(() -> new BatchReader(file, null, losses));
    }
    List<RowSource.Split> splits = new ArrayList<>();
    try (Reader reader = open(file)) {
      int cores = Runtime.getRuntime().availableProcessors();
      // A few large stripes would leave cores idle.
      int most =
          reader.getRowIndexStride() == 0
              ? 1
              : Math.ceilDiv(4 * cores, Math.max(1, reader.getStripes().size()));
      long firstRow = 0;
      for (StripeInformation stripe : reader.getStripes()) {
        long rows = stripe.getNumberOfRows();
        long step = Math.ceilDiv(rows, Math.clamp(rows / SLICE_ROWS, 1, most));
        for (long done = 0; done < rows; done += step) {
          var slice = new Slice(stripe, firstRow + done, Math.min(step, rows - done));
          splits.add(() -> new BatchReader(file, slice, losses));
        }
        firstRow += rows;
      }
    }
    return splits;
  }

  @Override
  public long estimateRows(TableFile file) throws IOException {
    try (Reader reader = open(file)) {
      return reader.getNumberOfRows();
    }
  }

  private Reader open(TableFile file) throws IOException {
    try {
      return OrcFile.createReader(
          file.hadoopPath(),
          OrcFile.readerOptions(files.conf())
              .filesystem(files.hadoop(file.location()))
              .maxLength(file.size())
              .useUTCTimestamp(true)
              // Iceberg counts Gregorian days, though its files' footers do not say so.
              .convertToProlepticGregorian(ids.isEmpty()));
    } catch (FileFormatException | IndexOutOfBoundsException e) {
      var failure = new IOException("it is not an ORC file, or it is cut short");
      failure.addSuppressed(e);
      throw failure;
    }
  }

  private final class BatchReader implements RowSource.Reader {
    private final Reader reader;
    private final RecordReader records;
    private final SchemaEvolution evolution;
    private final ConversionLosses losses;
    private final FileColumns found;
    private final long firstRow;
    private final long endRow;
    private final @Nullable Supplier<LongPredicate> leftOut;
    private @Nullable VectorizedRowBatch batch;

    /** Without a slice, all of the file is read. */
    BatchReader(TableFile file, @Nullable Slice slice, ConversionLosses losses) throws IOException {
      this.losses = losses;
      leftOut = file.leftOut();
      reader = open(file);
      firstRow = slice == null ? 0 : slice.firstRow();
      endRow = slice == null ? reader.getNumberOfRows() : firstRow + slice.rows();
      try {
        found = new FileColumns(scan, ids, byName, reader.getSchema());
        Reader.Options options = found.configure(reader.options());
        if (reader.getCompressionKind() == CompressionKind.ZLIB) {
          options.dataReader(
              QuickZlib.reader(
                  files.hadoop(file.location()), file.hadoopPath(), reader.getCompressionSize()));
        }
        evolution = new SchemaEvolution(reader.getSchema(), found.schema(), options);
        if (slice == null) {
          records = reader.rows(options);
        } else {
          records = reader.rows(options.range(slice.stripe().getOffset(), 1));
          if (records.getRowNumber() < firstRow) {
            records.seekToRow(firstRow);
          }
        }
      } catch (IOException | RuntimeException e) {
        reader.close();
        throw e;
      }
    }

    @Override
    public int read(VectorWriter[] columns, int capacity) throws IOException {
      if (batch == null) {
        batch =
            found
                .schema()
                .createRowBatch(
                    TypeDescription.RowBatchVersion.USE_DECIMAL64,
                    Math.clamp(endRow - firstRow, 1, capacity));
      }
      int kept = 0;
      while (kept == 0) {
        long position = records.getRowNumber();
        if (position >= endRow || !records.nextBatch(batch)) {
          return 0;
        }
        int rows = (int) Math.min(endRow - position, batch.size);
        losses.add(reader, evolution, found, batch, rows);
        kept = copy(batch, position, runs(position, rows), columns);
      }
      return kept;
    }

    /** The first row and the length of each run of rows that are not left out. */
    private int[] runs(long position, int rows) {
      if (leftOut == null) {
        return new int[] {0, rows};
      }
      LongPredicate gone = leftOut.get();
      int[] runs = new int[rows + 2];
      int count = 0;
      for (int row = 0; row < rows; row++) {
        int first = row;
        while (row < rows && !gone.test(position + row)) {
          row++;
        }
        if (row > first) {
          runs[count++] = first;
          runs[count++] = row - first;
        }
      }
      return Arrays.copyOf(runs, count);
    }

    private int copy(VectorizedRowBatch from, long position, int[] runs, VectorWriter[] columns) {
      int width = scan.columns().size();
      for (int i = 0; i < width; i++) {
        TypeDescription type = found.type(i);
        ColumnVector vector = found.vector(from, i);
        for (int run = 0, to = 0; run < runs.length; to += runs[run + 1], run += 2) {
          VectorCopy.copy(type, vector, runs[run], runs[run + 1], columns[i], to);
        }
      }
      int kept = 0;
      for (int run = 0; run < runs.length; kept += runs[run + 1], run += 2) {
        for (int row = 0; scan.withRowPosition() && row < runs[run + 1]; row++) {
          columns[width].setLong(kept + row, position + runs[run] + row);
        }
      }
      return kept;
    }

    @Override
    public void close() throws IOException {
      try (reader) {
        records.close();
      }
    }
  }
}
