package dev.skep.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.parquet.IcebergParquet;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Types;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.PartitionTerm;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.jspecify.annotations.Nullable;

/** Iceberg's partition transforms, as its specification defines them. */
final class IcebergPartitions {
  private static final long MICROS_PER_HOUR = 3_600_000_000L;

  private IcebergPartitions() {}

  /** SQL for a row's value of a term. It is encoded, since Hive's partitions take '' for NULL. */
  static String key(Execution execution, PartitionTerm term, Column source) {
    String sql = source.sqlName();
    TypeInfo type = source.type();
    boolean isDate = type.equals(TypeInfoFactory.dateTypeInfo);
    boolean isTimestamp = type.getTypeName().startsWith("timestamp");
    boolean isWhole = isDate || isTimestamp || Types.isIntegral(type);
    String value =
        isDate
            ? "(" + sql + " - DATE '1970-01-01')"
            : isTimestamp ? IcebergParquet.micros(sql) : sql;
    if (isWhole) {
      value = "CAST(" + value + " AS BIGINT)";
    }
    String calendar = isDate ? sql : "make_timestamp(" + value + ")";
    int scale = type instanceof DecimalTypeInfo decimal ? decimal.scale() : 0;
    String result =
        switch (term.function()) {
          case "identity" -> value;
          case "void" -> "NULL";
          case "year" -> "year(" + calendar + ") - 1970";
          case "month" -> "(year(%1$s) - 1970) * 12 + month(%1$s) - 1".formatted(calendar);
          case "day" -> isDate ? value : IcebergParquet.floorDiv(value, 24 * MICROS_PER_HOUR);
          case "hour" -> IcebergParquet.floorDiv(value, MICROS_PER_HOUR);
          case "truncate" ->
              Types.isText(type)
                  ? "left(" + sql + ", " + term.number() + ")"
                  : "%1$s - (%1$s %% %2$s + %2$s) %% %2$s"
                      .formatted(value, BigDecimal.valueOf(term.number(), scale).toPlainString());
          case "bucket" -> {
            var input =
                new Column(
                    0,
                    isWhole
                        ? TypeInfoFactory.longTypeInfo
                        : Types.isText(type) ? TypeInfoFactory.stringTypeInfo : type);
            var call =
                new Expr.Call(
                    execution
                        .functions()
                        .internal("bucket", () -> new Bucket(term.number(), scale)),
                    List.of(new Expr.Ref(input)),
                    TypeInfoFactory.intTypeInfo);
            yield execution.scalar(call, List.of(input), List.of(value));
          }
          default ->
              throw new SkepException(
                  ErrorCode.UNSUPPORTED, "the partition transform " + term.transform());
        };
    return "'x' || hex(CAST(" + result + " AS VARCHAR))";
  }

  /** Decodes what {@link #key} gave. */
  static List<@Nullable String> values(List<String> keys) {
    List<@Nullable String> values = new ArrayList<>();
    keys.forEach(
        key ->
            values.add(
                key.equals(Partition.NULL_VALUE)
                    ? null
                    : new String(HexFormat.of().parseHex(key, 1, key.length()), UTF_8)));
    return values;
  }

  private static final class Bucket extends GenericUDF {
    private final int count;
    private final int scale;
    private final IntWritable bucket = new IntWritable();

    Bucket(int count, int scale) {
      this.count = count;
      this.scale = scale;
    }

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      return PrimitiveObjectInspectorFactory.writableIntObjectInspector;
    }

    @Override
    public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
      Object value = arguments[0].get();
      if (value == null) {
        return null;
      }
      HashFunction murmur = Hashing.murmur3_32_fixed();
      HashCode hash =
          switch (value) {
            case LongWritable whole -> murmur.hashLong(whole.get());
            case BinaryComparable bytes -> murmur.hashBytes(bytes.getBytes(), 0, bytes.getLength());
            default ->
                murmur.hashBytes(
                    ((HiveDecimalWritable) value)
                        .getHiveDecimal()
                        .bigDecimalValue()
                        .setScale(scale)
                        .unscaledValue()
                        .toByteArray());
          };
      bucket.set((hash.asInt() & Integer.MAX_VALUE) % count);
      return bucket;
    }

    @Override
    public String getDisplayString(String[] children) {
      return getStandardDisplayString("bucket", children);
    }
  }
}
