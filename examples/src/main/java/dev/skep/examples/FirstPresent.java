package dev.skep.examples;

import static java.util.Objects.requireNonNull;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector.Category;
import org.jspecify.annotations.Nullable;

/** A generic function: it looks at its argument's type, and derives its result's from that. */
@Description(
    name = "first_present",
    value = "_FUNC_(array) - The first element that is not NULL",
    extended = "Example:\n  > SELECT _FUNC_(array(NULL, 7, 8));\n  7")
@UDFType(deterministic = true)
public final class FirstPresent extends GenericUDF {
  private @Nullable ListObjectInspector input;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    if (arguments.length != 1) {
      throw new UDFArgumentLengthException("first_present takes one argument");
    }
    if (arguments[0].getCategory() != Category.LIST) {
      throw new UDFArgumentTypeException(
          0, "first_present takes an array, not " + arguments[0].getTypeName());
    }
    input = (ListObjectInspector) arguments[0];
    return input.getListElementObjectInspector();
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object array = arguments[0].get();
    ListObjectInspector elements = requireNonNull(input);
    for (int index = 0; array != null && index < elements.getListLength(array); index++) {
      Object element = elements.getListElement(array, index);
      if (element != null) {
        return element;
      }
    }
    return null;
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString("first_present", arguments);
  }
}
