package dev.skep.engine.builtin;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableDoubleObjectInspector;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import org.apache.hadoop.hive.ql.udf.generic.NumericHistogram;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuickHistogramTest {
  private static final List<ToDoubleBiFunction<Random, Integer>> SERIES =
      List.of(
          (random, _) -> random.nextGaussian(),
          (random, _) -> random.nextInt(700),
          (random, _) -> random.nextInt(100_000) / 100.0,
          (random, _) -> Math.exp(random.nextDouble(40)),
          (random, _) -> 0.1 + random.nextInt(900) * Math.ulp(0.1),
          (random, _) -> random.nextBoolean() ? -0.0 : 0.0,
          (random, row) -> row == 1500 ? Double.NaN : random.nextDouble(),
          (random, row) -> row % 900 == 899 ? Double.NEGATIVE_INFINITY : random.nextDouble(),
          (_, row) -> row,
          (_, row) -> -row * (double) row);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 40, 81, 500, 10_000})
  void makesAndMergesTheSameBinsAsHive(int limit) {
    for (var series : SERIES) {
      NumericHistogram quick = merged(QuickHistogram::new, limit, series);
      NumericHistogram hive = merged(NumericHistogram::new, limit, series);
      assertThat(quick.serialize().toString()).isEqualTo(hive.serialize().toString());
      assertThat(Double.valueOf(quick.quantile(0.9))).isEqualTo(Double.valueOf(hive.quantile(0.9)));
    }
  }

  private static NumericHistogram merged(
      Supplier<NumericHistogram> kind, int limit, ToDoubleBiFunction<Random, Integer> series) {
    Random random = new Random(limit);
    NumericHistogram whole = kind.get();
    whole.allocate(limit);
    for (int rows : new int[] {0, 2000, 7, 0, 2000}) {
      NumericHistogram part = kind.get();
      part.allocate(limit);
      for (int row = 0; row < rows; row++) {
        part.add(series.applyAsDouble(random, row));
      }
      whole.merge(part.serialize(), writableDoubleObjectInspector);
    }
    return whole;
  }
}
