package dev.skep.engine.format.avro;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * Puts a value's maps in the order that Hive shows for an Avro table: that of Java's hash table.
 */
public final class MapOrder extends GenericUDF {
  private MapOrder() {}

  public static ScanPart of(Execution execution, Scan scan, ScanPart part) {
    List<String> values = new ArrayList<>(part.values());
    for (int i = 0; i < values.size(); i++) {
      var input = new Column(0, scan.columns().get(i).type());
      if (input.type().getTypeName().contains("map<")) {
        var call =
            new Expr.Call(
                execution.functions().internal("map_order", MapOrder::new),
                List.of(new Expr.Ref(input)),
                input.type());
        values.set(i, execution.scalar(call, List.of(input), List.of(values.get(i))));
      }
    }
    return part.withValues(values);
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return arguments[0];
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    return ordered(arguments[0].get());
  }

  @Override
  public String getDisplayString(String[] children) {
    return getStandardDisplayString("map_order", children);
  }

  private static @Nullable Object ordered(@Nullable Object value) {
    return switch (value) {
      case List<?> parts -> parts.stream().map(MapOrder::ordered).toList();
      case Map<?, ?> map -> {
        Map<@Nullable String, @Nullable Object> keys = new HashMap<>();
        map.keySet().forEach(key -> keys.put(Objects.toString(key, null), key));
        Map<@Nullable Object, @Nullable Object> result = new LinkedHashMap<>();
        keys.values().forEach(key -> result.put(key, ordered(map.get(key))));
        yield result;
      }
      case null, default -> value;
    };
  }
}
