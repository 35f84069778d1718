package dev.skep.examples;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaIntObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

/** Functions are plain classes, so they can be tested without any server. */
class ExamplesTest {
  @Test
  void stripRemovesBlanksOrTheGivenCharacters() {
    Strip strip = new Strip();
    assertThat(strip.evaluate(new Text("hadoop"), "ha")).hasToString("doop");
    assertThat(strip.evaluate(new Text("  hive UDF\t"))).hasToString("hive UDF");
    assertThat(strip.evaluate(new Text("aaa"), "a")).hasToString("");
    assertThat(strip.evaluate(new Text("🐝🐜🐝"), "🐝")).hasToString("🐜");
    assertThat(strip.evaluate(null)).isNull();
    assertThat(strip.evaluate(new Text("a"), null)).isNull();
  }

  @Test
  void meanMergesPartialResultsAndSkipsNull() {
    Mean.Evaluator part = new Mean.Evaluator();
    Mean.Evaluator whole = new Mean.Evaluator();
    assertThat(whole.terminate()).isNull();
    part.iterate(240.0);
    part.iterate(null);
    part.iterate(20.0);
    whole.iterate(200.0);
    whole.merge(part.terminatePartial());
    assertThat(whole.terminate()).isEqualTo(153.33333333333334);
  }

  @Test
  void firstPresentHasTheTypeOfTheElements() throws Exception {
    try (FirstPresent function = new FirstPresent()) {
      ObjectInspector[] array = {
        ObjectInspectorFactory.getStandardListObjectInspector(javaIntObjectInspector)
      };
      assertThat(function.initialize(array).getTypeName()).isEqualTo("int");
      assertThat(function.evaluate(deferred(Arrays.asList(null, 7, 8)))).isEqualTo(7);
      assertThat(function.evaluate(deferred(List.of()))).isNull();
      assertThat(function.evaluate(deferred(null))).isNull();
      assertThatThrownBy(() -> function.initialize(new ObjectInspector[] {javaIntObjectInspector}))
          .hasMessageContaining("takes an array, not int");
    }
  }

  @Test
  void longestBreaksTiesAlphabetically() throws Exception {
    try (var evaluator =
        new Longest().getEvaluator(new TypeInfo[] {TypeInfoFactory.stringTypeInfo})) {
      evaluator.init(
          GenericUDAFEvaluator.Mode.COMPLETE, new ObjectInspector[] {javaStringObjectInspector});
      var buffer = evaluator.getNewAggregationBuffer();
      for (String word : Arrays.asList("wasp", null, "bee", "hive")) {
        evaluator.iterate(buffer, new Object[] {word});
      }
      assertThat(evaluator.terminate(buffer)).isEqualTo("hive");
    }
  }

  @Test
  void wordsForwardsARowForEachWord() throws Exception {
    Words words = new Words();
    List<List<Object>> rows = new ArrayList<>();
    words.setCollector(row -> rows.add(List.of((Object[]) row)));
    words.initialize(
        ObjectInspectorFactory.getStandardStructObjectInspector(
            List.of("text"), List.of(javaStringObjectInspector)));
    words.process(new Object[] {" busy  bees"});
    words.process(new Object[] {null});
    assertThat(rows).containsExactly(List.of(1, "busy"), List.of(2, "bees"));
  }

  private static GenericUDF.DeferredObject[] deferred(Object value) {
    return new GenericUDF.DeferredObject[] {new GenericUDF.DeferredJavaObject(value)};
  }
}
