package dev.skep.engine.duckdb;

import com.google.common.collect.Sets;
import dev.skep.engine.function.Evaluator;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BinaryComparable;
import org.jspecify.annotations.Nullable;

/**
 * Computes built-ins on one column once for each of its distinct values, for as long as those prove
 * to be few, as days, countries and URLs often are.
 */
final class ReusedValues implements ScalarSite.Loop {
  private static final int MAX_VALUES = 8192;
  private static final int MAX_TEXT_BYTES = 256;
  private static final Object NULL = new Object();
  private static final Set<PrimitiveCategory> KEYS =
      Set.of(
          PrimitiveCategory.STRING,
          PrimitiveCategory.DATE,
          PrimitiveCategory.INT,
          PrimitiveCategory.LONG);

  /** Those that a copy leaves just as they were. */
  private static final Set<PrimitiveCategory> RESULTS =
      Sets.union(
          KEYS,
          Set.of(PrimitiveCategory.BOOLEAN, PrimitiveCategory.DOUBLE, PrimitiveCategory.TIMESTAMP));

  private final Evaluator evaluator;
  private final Value root;
  private final Value key;
  private final VectorWriter output;
  private final ObjectInspector kept;
  private final ScalarSite.Loop everyRow;
  private final Map<Object, Object> results = new HashMap<>();

  /** Hits add to it and misses take from it. When it runs out, nothing more is looked up. */
  private int credit = MAX_VALUES;

  /**
   * @param key a node of its own that reads the column
   */
  ReusedValues(
      Evaluator evaluator, Expr tree, Value key, VectorWriter output, ScalarSite.Loop everyRow) {
    this.evaluator = evaluator;
    this.root = evaluator.values()[0];
    this.key = key;
    this.output = output;
    this.kept = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(tree.type());
    this.everyRow = everyRow;
  }

  static boolean fits(Expr tree, List<Column> inputs) {
    return inputs.size() == 1
        && KEYS.contains(Types.category(inputs.getFirst().type()))
        && RESULTS.contains(Types.category(tree.type()))
        && Exprs.isPure(tree);
  }

  @Override
  public void run(int rows) {
    if (credit <= 0) {
      everyRow.run(rows);
      return;
    }
    for (int row = 0; row < rows; row++) {
      evaluator.moveTo(row);
      Object value = key.get();
      Object result = results.get(value == null ? NULL : value);
      if (result == null) {
        credit--;
        compute(row, value);
      } else {
        credit = Math.min(credit + 1, MAX_VALUES);
        output.write(row, NULL.equals(result) ? null : result, kept);
      }
    }
  }

  private void compute(int row, @Nullable Object value) {
    Object result = Values.copy(root.get(), root.inspector());
    output.write(row, result, kept);
    if (results.size() < MAX_VALUES && isShort(value) && isShort(result)) {
      Object ownKey = Values.copy(value, key.inspector());
      results.put(ownKey == null ? NULL : ownKey, result == null ? NULL : result);
    }
  }

  private static boolean isShort(@Nullable Object value) {
    return !(value instanceof BinaryComparable bytes) || bytes.getLength() <= MAX_TEXT_BYTES;
  }
}
