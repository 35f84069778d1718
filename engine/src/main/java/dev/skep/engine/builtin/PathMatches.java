package dev.skep.engine.builtin;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;

/**
 * Finds the paths of {@code matchpath} in one partition. It takes a character for each step of the
 * pattern ({@code 1}, {@code +} or {@code *}), the rows, and for each row a text with a {@code y}
 * for each step that it fits. It gives each path and its first row.
 */
@SuppressWarnings({"deprecation", "NullAway.Init"})
public final class PathMatches extends GenericUDTF {
  private StringObjectInspector pattern;
  private ListObjectInspector rows;
  private ListObjectInspector fits;

  @Override
  public StructObjectInspector initialize(ObjectInspector[] arguments) {
    pattern = (StringObjectInspector) arguments[0];
    rows = (ListObjectInspector) arguments[1];
    fits = (ListObjectInspector) arguments[2];
    ObjectInspector row = rows.getListElementObjectInspector();
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        List.of("first", "tpath"),
        List.of(row, ObjectInspectorFactory.getStandardListObjectInspector(row)));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    String steps = pattern.getPrimitiveJavaObject(arguments[0]);
    var text = (StringObjectInspector) fits.getListElementObjectInspector();
    List<String> fitting = new ArrayList<>();
    for (int row = 0; row < fits.getListLength(arguments[2]); row++) {
      fitting.add(text.getPrimitiveJavaObject(fits.getListElement(arguments[2], row)));
    }
    List<?> all = rows.getList(arguments[1]);
    for (int start = 0; start < fitting.size(); start++) {
      int end = end(steps, fitting, start);
      if (end >= 0) {
        forward(new Object[] {all.get(start), all.subList(start, end)});
      }
    }
  }

  /** Where the path from this row ends, or -1. As in Hive, a step never gives a row back. */
  private static int end(String steps, List<String> fitting, int start) {
    int next = start;
    for (int step = 0; step < steps.length(); step++) {
      int first = next;
      int limit = steps.charAt(step) == '1' ? Math.min(first + 1, fitting.size()) : fitting.size();
      while (next < limit && fitting.get(next).charAt(step) == 'y') {
        next++;
      }
      if (next == first && steps.charAt(step) != '*') {
        return -1;
      }
    }
    return next;
  }

  @Override
  public void close() {}
}
