package dev.skep.engine.format.serde;

import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.FormatWriter;
import dev.skep.engine.format.TableFormat;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator.RecordWriter;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.io.HiveOutputFormat;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.jspecify.annotations.Nullable;

/** Writes files of any format, one after the other, through a SerDe and an output format. */
public final class SerDeWriter implements FormatWriter {
  private final TableFormat format;
  private final FormatClasses classes;
  private final HiveOutputFormat<?, ?> output;
  private final Properties properties;
  private final AbstractSerDe serDe;
  private final StructObjectInspector inspector;
  private final List<@Nullable Object> values;
  private final TextGuard guard;
  private final LossGuard losses;
  private @Nullable RecordWriter file;

  public SerDeWriter(TableFormat format, FormatClasses classes, List<TypeInfo> types)
      throws IOException {
    this.format = format;
    this.classes = classes;
    output = classes.newOutputFormat();
    properties = format.properties();
    serDe = classes.call(() -> classes.newSerDe(properties));
    List<ObjectInspector> columns =
        types.stream().map(TypeInfoUtils::getStandardWritableObjectInspectorFromTypeInfo).toList();
    inspector =
        ObjectInspectorFactory.getStandardStructObjectInspector(format.columnNames(), columns);
    values = Arrays.asList(new Object[types.size()]);
    losses = new LossGuard(format);
    guard = new TextGuard(format, classes.job(), serDe, columns);
  }

  @Override
  public void begin(String location) throws IOException {
    end();
    JobConf job = classes.job();
    boolean compressed =
        HiveConf.getBoolVar(job, ConfVars.COMPRESS_RESULT)
            || format.settings().containsKey("avro.output.codec");
    FileOutputFormat.setCompressOutput(job, compressed);
    String name = location + Utilities.getFileExtension(job, compressed, output);
    RecordWriter opened =
        classes.call(
            () ->
                output.getHiveRecordWriter(
                    job,
                    Uris.hadoopPath(name),
                    serDe.getSerializedClass(),
                    compressed,
                    properties,
                    Reporter.NULL));
    file = opened;
    // Readers skip a header and a footer, so rows must not stand in their place.
    writeLines(opened, format.headerLines(), header());
  }

  @Override
  public void write(VectorReader[] columns, int from, int to) throws IOException {
    classes.call(
        () -> {
          writeRows(columns, from, to);
          return true;
        });
  }

  @Override
  public void end() throws IOException {
    if (file != null) {
      writeLines(file, format.footerLines(), "");
      closeFile(false);
    }
  }

  @Override
  public void close() throws IOException {
    closeFile(true);
  }

  private void writeRows(VectorReader[] columns, int from, int to)
      throws IOException, SerDeException {
    RecordWriter current = Objects.requireNonNull(file);
    for (int row = from; row < to; row++) {
      for (int i = 0; i < values.size(); i++) {
        values.set(i, columns[i].read(row));
      }
      losses.check(values);
      Writable record = serDe.serialize(values, inspector);
      guard.check(values, record);
      current.write(record);
    }
  }

  private void closeFile(boolean abort) throws IOException {
    RecordWriter closing = file;
    file = null;
    if (closing != null) {
      classes.call(
          () -> {
            closing.close(abort);
            return true;
          });
    }
  }

  private void writeLines(RecordWriter to, int count, String first) throws IOException {
    for (int i = 0; format.isText() && i < count; i++) {
      to.write(new Text((i == 0 ? first : "").getBytes(format.charset())));
    }
  }

  private String header() {
    String separator =
        format.hasDelimitedFields()
            ? properties.getProperty(serdeConstants.FIELD_DELIM, "\1")
            : properties.getProperty(OpenCSVSerde.SEPARATORCHAR, ",");
    return String.join(separator, format.columnNames()).replaceAll("[\r\n]", " ");
  }
}
