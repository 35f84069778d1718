package dev.skep.engine.format.serde;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileRange;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.CsvLines;
import dev.skep.engine.format.text.JsonLines;
import dev.skep.engine.format.text.Lines;
import dev.skep.engine.format.text.UsualLines;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.hive.serde2.JsonSerDe;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.jspecify.annotations.Nullable;

/** Reads files of any format, row by row, through an input format and a SerDe. */
public final class SerDeReader implements FormatReader {
  /** These read any range of bytes, so they need not be asked for their splits, which is slow. */
  private static final Set<String> READ_ANY_RANGE =
      Set.of(
          "org.apache.hadoop.hive.ql.io.RCFileInputFormat",
          "org.apache.hadoop.mapred.SequenceFileInputFormat");

  private final FileSystems files;
  private final Scan scan;
  private final TableFormat format;
  private final FormatClasses classes;
  private final Map<Path, ListMultimap<String, InputSplit>> byFolder = new ConcurrentHashMap<>();

  public SerDeReader(FileSystems files, Scan scan, FormatClasses classes) {
    this.files = files;
    this.scan = scan;
    this.format = scan.format();
    this.classes = classes;
    if (!format.isText()) {
      // A columnar format that is asked for no column cannot count its rows.
      List<Integer> positions = scan.positions().isEmpty() ? List.of(0) : scan.positions();
      ColumnProjectionUtils.appendReadColumns(
          classes.job(),
          positions,
          Lists.transform(positions, format.columnNames()::get),
          List.of(),
          false);
    }
  }

  @Override
  public List<RowSource.Split> splits(TableFile file) throws IOException {
    List<RowSource.Split> splits = new ArrayList<>();
    if (format.isText()) {
      for (FileRange range : Lines.split(files, format, file)) {
        splits.add(() -> open(file, () -> Records.of(Lines.open(files, format, range))));
      }
      return splits;
    }
    InputFormat<?, ?> input = classes.newInputFormat();
    for (InputSplit split : classes.call(() -> inputSplits(input, file))) {
      splits.add(() -> open(file, () -> records(input, split)));
    }
    return splits;
  }

  @Override
  public long estimateRows(TableFile file) throws IOException {
    return format.isText() ? Lines.estimate(files, format, file) : -1;
  }

  private List<? extends InputSplit> inputSplits(InputFormat<?, ?> input, TableFile file)
      throws IOException {
    Path path = file.hadoopPath();
    if (READ_ANY_RANGE.contains(format.storage().inputFormat())) {
      return FileRange.split(file, 0).stream()
          .map(
              range ->
                  new FileSplit(path, range.start(), range.end() - range.start(), new String[0]))
          .toList();
    }
    if (file.loaded()
        || !(input instanceof FileInputFormat)
        || input.getClass() == TextInputFormat.class) {
      return ask(input, path);
    }
    // A class such as Hudi's looks at a whole folder to choose the files that count.
    Path folder = path.getParent();
    ListMultimap<String, InputSplit> chosen = byFolder.get(folder);
    if (chosen == null) {
      chosen =
          Multimaps.index(
              ask(input, folder),
              split -> split instanceof FileSplit range ? range.getPath().toUri().getPath() : "");
      byFolder.put(folder, chosen);
    }
    return chosen.containsKey("") ? ask(input, path) : chosen.get(path.toUri().getPath());
  }

  private List<InputSplit> ask(InputFormat<?, ?> input, Path path) throws IOException {
    var job = new JobConf(classes.job());
    job.setBoolean("mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs", true);
    FileInputFormat.setInputPaths(
        job, new Path(path.toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0")));
    return List.of(input.getSplits(job, 1));
  }

  private Records records(InputFormat<?, ?> input, InputSplit split) throws IOException {
    boolean isText = input instanceof TextInputFormat;
    if (isText && format.footerLines() > 0) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          serdeConstants.FOOTER_COUNT + " with an input format or record delimiter of one's own");
    }
    Records records = Records.of(input.getRecordReader(split, classes.job(), Reporter.NULL));
    if (isText && split instanceof FileSplit range && range.getStart() == 0) {
      for (int left = format.headerLines(); left > 0; ) {
        left = records.next() == null ? 0 : left - 1;
      }
    }
    return records;
  }

  private RowSource.Reader open(TableFile file, FormatClasses.Step<Records> records)
      throws IOException {
    Properties properties = format.properties();
    if (format.isText()) {
      // The lines are already in UTF-8.
      properties.remove(serdeConstants.SERIALIZATION_ENCODING);
    }
    // The SerDe comes first, as Avro's leaves its schema in the job for the record reader.
    return classes.call(() -> new RowReader(file, properties, records));
  }

  /** A file that is being checked gets all of the SerDe's scrutiny. */
  private @Nullable UsualLines usualLines(AbstractSerDe serDe) {
    if (!format.isText() || scan.unread().areRefused()) {
      return null;
    }
    if (serDe.getClass() == OpenCSVSerde.class) {
      return new CsvLines(scan);
    }
    return serDe.getClass() == JsonSerDe.class && JsonLines.fits(format)
        ? new JsonLines(scan)
        : null;
  }

  private final class RowReader implements RowSource.Reader {
    private final TableFile file;
    private final AbstractSerDe serDe;
    private final StructObjectInspector inspector;
    private final StructField[] fields;
    private final Records records;
    private final RecordParser parser;
    private final @Nullable UsualLines usual;
    private boolean ended;

    RowReader(TableFile file, Properties properties, FormatClasses.Step<Records> opener)
        throws IOException, SerDeException {
      this.file = file;
      serDe = classes.newSerDe(properties);
      inspector = classes.inspector(serDe);
      fields =
          scan.positions().stream()
              .map(inspector.getAllStructFieldRefs()::get)
              .toArray(StructField[]::new);
      usual = usualLines(serDe);
      records = opener.run();
      parser = RecordParser.of(serDe, properties, classes, problem -> unread(1, problem));
    }

    private void unread(int values, String problem) {
      scan.unread()
          .add(values, () -> "In %s, %s %s".formatted(file.location(), records.place(), problem));
    }

    @Override
    public int read(VectorWriter[] columns, int capacity) throws IOException {
      return classes.call(() -> readRows(columns, capacity));
    }

    @Override
    public void close() throws IOException {
      classes.call(
          () -> {
            records.close();
            return true;
          });
    }

    private int readRows(VectorWriter[] columns, int capacity) throws IOException {
      int row = 0;
      while (row < capacity && !ended) {
        Writable record = records.next();
        ended = record == null;
        if (record != null) {
          copy(record, columns, row++);
        }
      }
      return row;
    }

    private void copy(Writable record, VectorWriter[] columns, int row) {
      try {
        if (usual != null
            && record instanceof Text line
            && usual.copy(line.getBytes(), 0, line.getLength(), columns, row)) {
          return;
        }
        Object data = parser.parse(record);
        if (data == null) {
          unread(fields.length, "does not match the row format");
        }
        for (int i = 0; i < fields.length; i++) {
          Object value = data == null ? null : inspector.getStructFieldData(data, fields[i]);
          columns[i].write(row, value, fields[i].getFieldObjectInspector());
        }
      } catch (SkepException e) {
        throw e;
      } catch (SerDeException | RuntimeException e) {
        throw new SkepException(
            ErrorCode.BAD_DATA,
            "%s cannot read %s of %s: %s"
                .formatted(
                    serDe.getClass().getSimpleName(),
                    records.place(),
                    file.location(),
                    Failures.reason(e)),
            e);
      }
    }
  }
}
