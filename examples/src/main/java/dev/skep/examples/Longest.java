package dev.skep.examples;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** A generic aggregate. Its partial result is a string too, so merging is the same as adding. */
@Description(
    name = "longest",
    value = "_FUNC_(text) - The longest string; of several, the first in alphabetical order",
    extended = "Example:\n  > SELECT _FUNC_(word) FROM words;")
@SuppressWarnings("deprecation") // Hive's own evaluator methods take its deprecated buffer type.
public final class Longest extends AbstractGenericUDAFResolver {
  @Override
  public GenericUDAFEvaluator getEvaluator(TypeInfo[] arguments) throws SemanticException {
    if (arguments.length != 1 || !arguments[0].equals(TypeInfoFactory.stringTypeInfo)) {
      throw new UDFArgumentTypeException(0, "longest takes one string");
    }
    return new Evaluator();
  }

  private static final class Best extends GenericUDAFEvaluator.AbstractAggregationBuffer {
    private @Nullable String text;
  }

  public static final class Evaluator extends GenericUDAFEvaluator {
    private static final Comparator<String> BEST_FIRST =
        Comparator.comparingInt((String text) -> -text.codePointCount(0, text.length()))
            .thenComparing(Comparator.naturalOrder());

    private @Nullable StringObjectInspector input;

    @Override
    public ObjectInspector init(Mode mode, ObjectInspector[] arguments) throws HiveException {
      super.init(mode, arguments);
      input = (StringObjectInspector) arguments[0];
      return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
    }

    @Override
    public AggregationBuffer getNewAggregationBuffer() {
      return new Best();
    }

    @Override
    public void reset(AggregationBuffer buffer) {
      ((Best) buffer).text = null;
    }

    @Override
    public void iterate(AggregationBuffer buffer, Object[] arguments) {
      merge(buffer, arguments[0]);
    }

    @Override
    public @Nullable Object terminatePartial(AggregationBuffer buffer) {
      return terminate(buffer);
    }

    @Override
    public void merge(AggregationBuffer buffer, @Nullable Object partial) {
      Best best = (Best) buffer;
      String text = requireNonNull(input).getPrimitiveJavaObject(partial);
      if (text != null && (best.text == null || BEST_FIRST.compare(text, best.text) < 0)) {
        best.text = text;
      }
    }

    @Override
    public @Nullable Object terminate(AggregationBuffer buffer) {
      return ((Best) buffer).text;
    }
  }
}
