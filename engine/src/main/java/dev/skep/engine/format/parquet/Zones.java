package dev.skep.engine.format.parquet;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaTimestampObjectInspector;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.timestampTypeInfo;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.TimestampTZUtil;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** Moves one scan's timestamps from UTC into the zones that its files name, by Hive's own code. */
final class Zones {
  private final Execution execution;

  /** Files whose SQL is the same are read together. */
  private final Map<Move, String> calls = new HashMap<>();

  private record Move(String sql, ZoneId zone, boolean legacy) {}

  Zones(Execution execution) {
    this.execution = execution;
  }

  /** The legacy rules are those of Hive 2, which differ for early years. */
  String fromUtc(String sql, ZoneId zone, boolean legacy) {
    return zone.normalized().equals(ZoneOffset.UTC)
        ? sql
        : calls.computeIfAbsent(new Move(sql, zone, legacy), this::call);
  }

  private String call(Move move) {
    var input = new Column(0, timestampTypeInfo);
    var function = execution.functions().internal("from_utc", () -> new FromUtc(move));
    var call = new Expr.Call(function, List.of(new Expr.Ref(input)), timestampTypeInfo);
    return execution.scalar(call, List.of(input), List.of(move.sql()));
  }

  private static final class FromUtc extends GenericUDF {
    private final Move move;

    FromUtc(Move move) {
      this.move = move;
    }

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      return javaTimestampObjectInspector;
    }

    @Override
    public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
      return arguments[0].get() instanceof TimestampWritableV2 utc
          ? TimestampTZUtil.convertTimestampToZone(
              utc.getTimestamp(), ZoneOffset.UTC, move.zone(), move.legacy())
          : null;
    }

    @Override
    public String getDisplayString(String[] children) {
      return getStandardDisplayString("from_utc", children);
    }
  }
}
