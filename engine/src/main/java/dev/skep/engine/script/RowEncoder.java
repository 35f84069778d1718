package dev.skep.engine.script;

import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.text.Fields;
import dev.skep.engine.value.ByteSearch;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.TableColumn;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.RecordWriter;
import org.apache.hadoop.hive.ql.metadata.HiveUtils;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** Turns rows into the bytes of a script's standard input. */
final class RowEncoder {
  private static final int NO_SEPARATOR = Integer.MIN_VALUE;

  private final WireFormat format;
  private final VectorReader[] readers;
  private final @Nullable Object[] values;
  private final ObjectInspector inspector;
  private final AbstractSerDe serDe;
  private final @Nullable RecordWriter records;
  private final @Nullable PlainLines plain;
  private final ByteStream.Output buffer = new ByteStream.Output();

  /** The byte between fields, where nothing keeps a value from holding it too. */
  private final int separator;

  RowEncoder(WireFormat format) throws IOException {
    this.format = format;
    readers = Chunk.readers(format.types());
    values = new Object[readers.length];
    inspector =
        ObjectInspectorFactory.getStandardStructObjectInspector(
            format.rows().columns().stream().map(TableColumn::name).toList(),
            Arrays.stream(readers).map(VectorReader::inspector).toList());
    serDe = format.classes().call(() -> format.classes().newSerDe(format.rows().properties()));
    String recordClass = format.recordClass();
    records = recordClass == null ? null : openRecords(recordClass);
    plain = PlainLines.fits(format, serDe) ? new PlainLines(format, readers) : null;
    LazySerDeParameters fields =
        serDe instanceof LazySimpleSerDe
            ? new Fields(format.rows(), format.conf()).parameters()
            : null;
    separator = fields == null || fields.isEscaped() ? NO_SEPARATOR : fields.getSeparators()[0];
  }

  /** Encodes the chunk's rows, for {@link #drainTo} to send. */
  void add(Chunk chunk) throws IOException {
    chunk.bind(readers);
    format
        .classes()
        .call(() -> plain != null ? addLines(plain, chunk.size()) : addRows(chunk.size()));
  }

  void end() throws IOException {
    if (records != null) {
      format
          .classes()
          .call(
              () -> {
                records.close();
                return true;
              });
    }
  }

  void drainTo(OutputStream script) throws IOException {
    script.write(buffer.getData(), 0, buffer.getLength());
    script.flush();
    buffer.reset();
  }

  private RecordWriter openRecords(String className) throws IOException {
    RecordWriter writer = format.classes().newInstance(className, RecordWriter.class);
    return format
        .classes()
        .call(
            () -> {
              writer.initialize(new DataOutputStream(buffer), format.conf());
              return writer;
            });
  }

  private int addLines(PlainLines lines, int rows) throws IOException {
    int start = buffer.getLength();
    for (int row = 0; row < rows; row++) {
      lines.write(row, buffer);
      buffer.write('\n');
    }
    check(buffer.getData(), start, buffer.getLength(), rows, rows);
    return rows;
  }

  private int addRows(int rows) throws IOException, SerDeException {
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < readers.length; i++) {
        values[i] = readers[i].read(row);
      }
      Writable record = serDe.serialize(values, inspector);
      if (records != null) {
        records.write(record);
      } else {
        addLine((Text) record);
      }
    }
    return rows;
  }

  private void addLine(Text line) {
    check(line.getBytes(), 0, line.getLength(), 1, 0);
    Text sent = format.escaped() ? HiveUtils.escapeText(line) : line;
    buffer.write(sent.getBytes(), 0, sent.getLength());
    buffer.write('\n');
  }

  /** Refuses text that the script would take for other rows or columns. */
  private void check(byte[] text, int start, int end, int rows, int lineEnds) {
    int breaks =
        ByteSearch.count(text, start, end, (byte) '\n')
            + ByteSearch.count(text, start, end, (byte) '\r');
    if (breaks > lineEnds && !format.escaped()) {
      throw refusal("a line break, which would split its row");
    }
    if (separator != NO_SEPARATOR
        && ByteSearch.count(text, start, end, (byte) separator)
            > rows * Math.max(0, values.length - 1)) {
      throw refusal(
          (separator == '\t' ? "a tab" : "the field delimiter")
              + ", which would shift its columns");
    }
  }

  private SkepException refusal(String problem) {
    return new SkepException(
        ErrorCode.BAD_DATA,
        "A value for %s holds %s. Replace it, or have tabs and line breaks escaped with SET hive.transform.escape.input=true."
            .formatted(format.rows().name(), problem));
  }
}
