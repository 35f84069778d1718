package dev.skep.engine.format.orc;

import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatWriter;
import dev.skep.engine.format.TableFormat;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.jspecify.annotations.Nullable;

/** Writes ORC a batch at a time, straight from DuckDB's vectors. */
public final class OrcWriter implements FormatWriter {
  private static final int BATCH_ROWS = 1024;

  private final FileSystems files;
  private final Properties properties;
  private final JobConf conf;
  private final TypeDescription schema = TypeDescription.createStruct();
  private final VectorizedRowBatch batch;
  private final Text text = new Text();
  private @Nullable Writer file;

  public OrcWriter(FileSystems files, TableFormat format, List<TypeInfo> types) {
    if (types.toString().contains(serdeConstants.TIMESTAMPLOCALTZ_TYPE_NAME)) {
      // Hive could not read them.
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "writing timestamp with local time zone as ORC. Use timestamp");
    }
    this.files = files;
    properties = format.properties();
    conf = files.newJob();
    // The default is a tree, which is several times slower.
    conf.setIfUnset(OrcConf.DICTIONARY_IMPL.getAttribute(), "hash");
    for (int i = 0; i < types.size(); i++) {
      schema.addField(format.columns().get(i).name(), OrcInputFormat.convertTypeInfo(types.get(i)));
    }
    batch = schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, BATCH_ROWS);
  }

  @Override
  public void begin(String location) throws IOException {
    end();
    file =
        OrcFile.createWriter(
            Uris.hadoopPath(location),
            OrcFile.writerOptions(properties, conf)
                .setSchema(schema)
                .useUTCTimestamp(true)
                .fileSystem(files.hadoop(location)));
  }

  @Override
  public void write(VectorReader[] columns, int from, int to) throws IOException {
    for (int first = from; first < to; first += BATCH_ROWS) {
      batch.reset();
      batch.size = Math.min(BATCH_ROWS, to - first);
      for (int i = 0; i < batch.numCols; i++) {
        copy(columns[i], first, batch.size, batch.cols[i], 0);
      }
      Objects.requireNonNull(file).addRowBatch(batch);
    }
  }

  @Override
  public void end() throws IOException {
    Writer closing = file;
    file = null;
    if (closing != null) {
      closing.close();
    }
  }

  @Override
  public void close() throws IOException {
    end();
  }

  private void copy(VectorReader from, int first, int count, ColumnVector to, int at) {
    // The writer turns these to the file's calendar in place.
    if (to instanceof DateColumnVector dates) {
      dates.changeCalendar(true, false);
    } else if (to instanceof TimestampColumnVector times) {
      times.setIsUTC(true);
      times.changeCalendar(true, false);
    }
    for (int i = 0; i < count; i++) {
      int row = first + i;
      if (from.isNull(row)) {
        to.noNulls = false;
        to.isNull[at + i] = true;
      } else if (to instanceof LongColumnVector longs) {
        longs.vector[at + i] = from.getLong(row);
      } else if (to instanceof BytesColumnVector bytes) {
        bytes.setVal(at + i, from.getText(row, text).getBytes(), 0, text.getLength());
      } else if (to instanceof DoubleColumnVector doubles) {
        doubles.vector[at + i] = from.getDouble(row);
      } else {
        copyOther(from, row, to, at + i);
      }
    }
  }

  private void copyOther(VectorReader from, int row, ColumnVector to, int at) {
    switch (to) {
      case TimestampColumnVector times -> {
        Instant time = from.getInstant(row);
        times.time[at] = time.getEpochSecond() * 1000 + time.getNano() / 1_000_000;
        times.nanos[at] = time.getNano();
      }
      case DecimalColumnVector decimals -> decimals.set(at, (HiveDecimalWritable) from.read(row));
      case StructColumnVector struct -> {
        for (int i = 0; i < struct.fields.length; i++) {
          copy(from.child(i), row, 1, struct.fields[i], at);
        }
      }
      case UnionColumnVector union -> {
        union.tags[at] = (int) from.child(0).getLong(row);
        copy(from.child(union.tags[at] + 1), row, 1, union.fields[union.tags[at]], at);
      }
      case ListColumnVector list ->
          copyElements(from, row, list, at, from.child(0), list.child, true);
      case MapColumnVector map -> {
        copyElements(from, row, map, at, from.child(0).child(0), map.keys, false);
        copyElements(from, row, map, at, from.child(0).child(1), map.values, true);
      }
      default -> throw new IllegalArgumentException("the ORC vector " + to.getClass());
    }
  }

  private void copyElements(
      VectorReader from,
      int row,
      MultiValuedColumnVector to,
      int at,
      VectorReader elements,
      ColumnVector target,
      boolean isLast) {
    int length = from.length(row);
    int end = to.childCount + length;
    if (end > target.isNull.length) {
      target.ensureSize(2 * end, true);
    }
    to.offsets[at] = to.childCount;
    to.lengths[at] = length;
    copy(elements, from.start(row), length, target, to.childCount);
    if (isLast) {
      to.childCount = end;
    }
  }
}
