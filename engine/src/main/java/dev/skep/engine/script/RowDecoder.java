package dev.skep.engine.script;

import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.serde.FormatClasses;
import dev.skep.engine.format.text.FieldCopy;
import dev.skep.engine.format.text.Fields;
import dev.skep.engine.format.text.LineBuffer;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.RecordReader;
import org.apache.hadoop.hive.ql.metadata.HiveUtils;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** Turns a script's standard output into rows. A field that does not parse is NULL, as in Hive. */
final class RowDecoder {
  private static final int BUFFER_BYTES = 64 << 10;

  private final FormatClasses classes;
  private final Records records;
  private final Parser parser;

  private interface Records {
    /** The next record, or null at the end. */
    @Nullable Writable next() throws IOException;
  }

  private interface Parser {
    void parse(Writable record, VectorWriter[] columns, int row) throws SerDeException;
  }

  RowDecoder(WireFormat format, InputStream script) throws IOException {
    classes = format.classes();
    String recordClass = format.recordClass();
    records = recordClass == null ? lines(format, script) : records(format, recordClass, script);
    parser =
        recordClass == null && format.rows().hasDelimitedFields()
            ? delimited(format)
            : classes.call(() -> deserializing(format));
  }

  /** Gives the number of rows written: 0 at the end. */
  int read(VectorWriter[] columns, int capacity) throws IOException {
    return classes.call(
        () -> {
          int row = 0;
          for (Writable record; row < capacity && (record = records.next()) != null; row++) {
            parser.parse(record, columns, row);
          }
          return row;
        });
  }

  private static Records lines(WireFormat format, InputStream script) {
    LineBuffer lines = new LineBuffer(script, 0, BUFFER_BYTES);
    Text line = new Text();
    return () -> {
      if (!lines.next()) {
        return null;
      }
      line.set(lines.bytes(), lines.start(), lines.end() - lines.start());
      if (format.escaped()) {
        HiveUtils.unescapeText(line);
      }
      return line;
    };
  }

  private static Records records(WireFormat format, String className, InputStream script)
      throws IOException {
    RecordReader reader = format.classes().newInstance(className, RecordReader.class);
    Writable record =
        format
            .classes()
            .call(
                () -> {
                  reader.initialize(
                      new DataInputStream(script), format.conf(), format.rows().properties());
                  return reader.createRow();
                });
    return () -> reader.next(record) > 0 ? record : null;
  }

  private static Parser delimited(WireFormat format) {
    Fields fields = new Fields(format.rows(), format.conf());
    FieldCopy[] copies =
        IntStream.range(0, format.types().size())
            .mapToObj(column -> new FieldCopy(fields, column))
            .toArray(FieldCopy[]::new);
    return (record, columns, row) -> {
      Text line = (Text) record;
      fields.split(line.getBytes(), 0, line.getLength());
      for (int i = 0; i < copies.length; i++) {
        copies[i].copy(line.getBytes(), columns[i], row);
      }
    };
  }

  private static Parser deserializing(WireFormat format) throws SerDeException {
    AbstractSerDe serDe = format.classes().newSerDe(format.rows().properties());
    StructObjectInspector struct = format.classes().inspector(serDe);
    List<? extends StructField> fields = struct.getAllStructFieldRefs();
    // A SerDe may give other types than it was asked for, as OpenCSVSerde gives only strings.
    ObjectInspector[] wanted = new ObjectInspector[format.types().size()];
    Converter[] converters = new Converter[wanted.length];
    for (int i = 0; i < wanted.length; i++) {
      wanted[i] =
          TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(format.types().get(i));
      converters[i] =
          ObjectInspectorConverters.getConverter(
              fields.get(i).getFieldObjectInspector(), wanted[i]);
    }
    return (record, columns, row) -> {
      Object values = serDe.deserialize(record);
      for (int i = 0; i < wanted.length; i++) {
        Object value = values == null ? null : struct.getStructFieldData(values, fields.get(i));
        columns[i].write(row, converters[i].convert(value), wanted[i]);
      }
    };
  }
}
