package dev.skep.engine.format.orc;

import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.plan.Types;
import dev.skep.model.TableColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.orc.CompressionKind;
import org.apache.orc.FileFormatException;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.SchemaEvolution;
import org.jspecify.annotations.Nullable;

/** Reads ORC in batches. As in Hive, columns are matched by position and fields by name. */
public final class OrcReader implements FormatReader {
  /** A smaller file is not opened just to find its stripes. */
  private static final long SPLIT_FILE_BYTES = 1 << 20;

  /** The fewest rows that are worth reading a stripe's bytes once more for. */
  private static final long SLICE_ROWS = 250_000;

  private final FileSystems files;
  private final Scan scan;
  private final TypeDescription schema = TypeDescription.createStruct();
  private final boolean[] included;
  private final boolean byPosition;

  /** Some rows of a stripe; the first is counted from the start of the file. */
  private record Slice(StripeInformation stripe, long firstRow, long rows) {}

  public OrcReader(FileSystems files, Scan scan) {
    this.files = files;
    this.scan = scan;
    for (TableColumn column : scan.format().columns()) {
      schema.addField(column.name(), OrcInputFormat.convertTypeInfo(Types.of(column.type())));
    }
    included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    for (int position : scan.positions()) {
      TypeDescription column = schema.getChildren().get(position);
      Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true);
    }
    String declared =
        scan.format().settings().get(OrcConf.FORCE_POSITIONAL_EVOLUTION.getAttribute());
    byPosition =
        declared != null
            ? Boolean.parseBoolean(declared)
            : HiveConf.getBoolVar(
                files.conf(), ConfVars.HIVE_ORC_FORCE_POSITIONAL_SCHEMA_EVOLUTION);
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
              .convertToProlepticGregorian(true));
    } catch (FileFormatException | IndexOutOfBoundsException e) {
      var failure = new IOException("it is not an ORC file, or it is cut short");
      failure.addSuppressed(e);
      throw failure;
    }
  }

  /** A name that stands elsewhere in the file than in the table shows that positions mislead. */
  private void checkOrder(TypeDescription stored) throws IOException {
    List<String> names = schema.getFieldNames();
    for (int position = 0; position < names.size(); position++) {
      int found = NestedSql.indexOf(stored.getFieldNames(), names.get(position));
      if (found >= 0 && found != position) {
        throw new IOException(
            "%s is its column %d and the table's column %d, but ORC columns are matched by position. To match them by name, set the table property '%s'='false'"
                .formatted(
                    names.get(position),
                    found + 1,
                    position + 1,
                    OrcConf.FORCE_POSITIONAL_EVOLUTION.getAttribute()));
      }
    }
  }

  private final class BatchReader implements RowSource.Reader {
    private final Reader reader;
    private final RecordReader records;
    private final SchemaEvolution evolution;
    private final ConversionLosses losses;
    private @Nullable VectorizedRowBatch batch;
    private long remaining;

    /** Without a slice, all of the file is read. */
    BatchReader(TableFile file, @Nullable Slice slice, ConversionLosses losses) throws IOException {
      this.losses = losses;
      reader = open(file);
      remaining = slice == null ? reader.getNumberOfRows() : slice.rows();
      Reader.Options options =
          reader
              .options()
              .schema(schema)
              .include(included)
              .isSchemaEvolutionCaseAware(false)
              .forcePositionalEvolution(byPosition);
      try {
        if (scan.unread().areRefused() && byPosition) {
          checkOrder(reader.getSchema());
        }
        if (reader.getCompressionKind() == CompressionKind.ZLIB) {
          options.dataReader(
              QuickZlib.reader(
                  files.hadoop(file.location()), file.hadoopPath(), reader.getCompressionSize()));
        }
        evolution = new SchemaEvolution(reader.getSchema(), schema, options);
        if (slice == null) {
          records = reader.rows(options);
        } else {
          records = reader.rows(options.range(slice.stripe().getOffset(), 1));
          records.seekToRow(slice.firstRow());
        }
      } catch (IOException | RuntimeException e) {
        reader.close();
        throw e;
      }
    }

    @Override
    public int read(VectorWriter[] columns, int capacity) throws IOException {
      if (batch == null) {
        int size = Math.clamp(remaining, 1, capacity);
        batch = schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, size);
      }
      if (remaining == 0 || !records.nextBatch(batch)) {
        return 0;
      }
      int rows = (int) Math.min(remaining, batch.size);
      remaining -= rows;
      losses.add(reader, evolution, batch, rows);
      for (int i = 0; i < scan.positions().size(); i++) {
        int position = scan.positions().get(i);
        VectorCopy.copy(
            schema.getChildren().get(position), batch.cols[position], 0, rows, columns[i], 0);
      }
      return rows;
    }

    @Override
    public void close() throws IOException {
      try (reader) {
        records.close();
      }
    }
  }
}
