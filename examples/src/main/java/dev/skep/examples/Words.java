package dev.skep.examples;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.jspecify.annotations.Nullable;

/** A table function: it forwards any number of rows for each row that it is given. */
@Description(
    name = "words",
    value = "_FUNC_(text) - One row for each word, with its position",
    extended = "Example:\n  > SELECT _FUNC_('busy bees');\n  1  busy\n  2  bees")
public final class Words extends GenericUDTF {
  private static final Pattern WORD = Pattern.compile("\\S+");

  private @Nullable StringObjectInspector input;

  @Override
  public StructObjectInspector initialize(StructObjectInspector arguments)
      throws UDFArgumentException {
    List<? extends StructField> fields = arguments.getAllStructFieldRefs();
    if (fields.size() != 1
        || !(fields.get(0).getFieldObjectInspector() instanceof StringObjectInspector)) {
      throw new UDFArgumentException("words takes one string");
    }
    input = (StringObjectInspector) fields.get(0).getFieldObjectInspector();
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        Arrays.asList("position", "word"),
        Arrays.asList(
            PrimitiveObjectInspectorFactory.javaIntObjectInspector,
            PrimitiveObjectInspectorFactory.javaStringObjectInspector));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    String text = requireNonNull(input).getPrimitiveJavaObject(arguments[0]);
    Matcher words = WORD.matcher(text == null ? "" : text);
    for (int position = 1; words.find(); position++) {
      forward(new Object[] {position, words.group()});
    }
  }

  @Override
  public void close() {
    // No rows are held back for the end.
  }
}
