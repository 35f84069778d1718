package dev.skep.engine.format.serde;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE;

import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.SeparatorSearch;
import dev.skep.engine.value.ByteSearch;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.MultiDelimitSerDe;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** Refuses a row that a text format would write without complaint and then read as another. */
final class TextGuard {
  private static final String ESCAPING =
      "Declare the format with ESCAPED BY '\\\\' (the SerDe property 'escape.delim')";

  private final TableFormat format;
  private final AbstractSerDe serDe;
  private final List<ObjectInspector> inspectors;
  private final @Nullable SeparatorSearch separators;
  private final boolean isLines;

  /** What to do about a string that does not read back; null where none is tried. */
  private final @Nullable String readBackAdvice;

  TextGuard(
      TableFormat format,
      Configuration conf,
      AbstractSerDe serDe,
      List<ObjectInspector> inspectors) {
    this.format = format;
    this.serDe = serDe;
    this.inspectors = inspectors;
    separators = format.hasDelimitedFields() ? new SeparatorSearch(format, conf) : null;
    isLines = format.isText();
    if (isLines && !format.charset().equals(UTF_8)) {
      readBackAdvice = "Check that the encoding " + format.charset() + " has all its characters";
    } else if (serDe instanceof OpenCSVSerde) {
      readBackAdvice = "To keep backslashes, set the SerDe property 'escapeChar'='\\\\'";
    } else {
      readBackAdvice =
          serDe instanceof MultiDelimitSerDe
              ? "Choose another 'field.delim', or another SerDe"
              : null;
    }
  }

  void check(List<@Nullable Object> values, Writable record) throws IOException, SerDeException {
    for (int i = 0; separators != null && i < values.size(); i++) {
      int found = separators.find(i, values.get(i), inspectors.get(i));
      if (found >= 0) {
        String shown =
            found > ' ' && found < 127 ? Character.toString(found) : "\\%03o".formatted(found);
        throw refusal(
            "a value of %s holds the delimiter '%s'".formatted(name(i), shown),
            separators.isEscaped()
                ? "Choose another delimiter"
                : ESCAPING + ", or choose another delimiter");
      }
    }
    if (isLines && record instanceof Text line && hasLineBreak(line)) {
      throw refusal(
          "a value holds a line break",
          format.hasDelimitedFields()
              ? ESCAPING + " and the SerDe property 'serialization.escape.crlf'='true'"
              : "Replace it, or store the rows as Parquet, ORC or JSON");
    }
    if (readBackAdvice != null) {
      readBack(values, record, readBackAdvice);
    }
  }

  private void readBack(List<@Nullable Object> values, Writable record, String advice)
      throws SerDeException {
    var inspector = (StructObjectInspector) serDe.getObjectInspector();
    List<Object> read;
    try {
      read = inspector.getStructFieldsDataAsList(serDe.deserialize(record));
    } catch (SerDeException e) {
      throw refusal("a row could not be read back", advice);
    }
    for (int i = 0; i < values.size(); i++) {
      ObjectInspector column = inspector.getAllStructFieldRefs().get(i).getFieldObjectInspector();
      Object value = values.get(i);
      if ((value instanceof Text || value instanceof BytesWritable)
          && read.get(i) != null
          && !value.equals(
              ObjectInspectorUtils.copyToStandardObject(read.get(i), column, WRITABLE))) {
        throw refusal("a value of " + name(i) + " would be read back as another", advice);
      }
    }
  }

  private static boolean hasLineBreak(Text line) {
    int end = line.getLength();
    return ByteSearch.indexOfEither(line.getBytes(), 0, end, (byte) '\n', (byte) '\r') < end;
  }

  private String name(int column) {
    return "column " + format.columns().get(column).name();
  }

  private SkepException refusal(String problem, String advice) {
    return new SkepException(
        ErrorCode.BAD_DATA, "Cannot write %s: %s. %s.".formatted(format.name(), problem, advice));
  }
}
