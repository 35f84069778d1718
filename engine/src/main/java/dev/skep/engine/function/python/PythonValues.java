package dev.skep.engine.function.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Decimals;
import dev.skep.engine.value.QuickText;
import dev.skep.engine.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalDayTimeWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalYearMonthWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObject;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TimestampLocalTZTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.jspecify.annotations.Nullable;

/** Standard writables as the JSON that {@code skep_values.py} reads and writes. */
final class PythonValues {
  static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
              .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1000;

  private PythonValues() {}

  static Map<String, Object> describe(TypeInfo type) {
    Map<String, Object> description = new HashMap<>();
    description.put("name", type.getTypeName());
    description.put("kind", type.getTypeName().replaceFirst("(?s)[(<].*", ""));
    description.put("children", children(type).stream().map(PythonValues::describe).toList());
    switch (type) {
      case StructTypeInfo struct -> description.put("fields", struct.getAllStructFieldNames());
      case BaseCharTypeInfo text -> description.put("size", text.getLength());
      case DecimalTypeInfo decimal ->
          description.putAll(Map.of("size", decimal.precision(), "scale", decimal.scale()));
      default -> {}
    }
    return description;
  }

  static @Nullable Object toJson(@Nullable Object value, TypeInfo type) {
    List<TypeInfo> children = children(type);
    return switch (value) {
      case null -> null;
      case List<?> items -> {
        List<@Nullable Object> list = new ArrayList<>();
        items.forEach(
            item ->
                list.add(
                    toJson(item, children.get(type instanceof StructTypeInfo ? list.size() : 0))));
        yield list;
      }
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(
                  entry ->
                      Arrays.asList(
                          toJson(entry.getKey(), children.get(0)),
                          toJson(entry.getValue(), children.get(1))))
              .toList();
      case UnionObject union ->
          Arrays.asList(union.getTag(), toJson(union.getObject(), children.get(union.getTag())));
      case HiveDecimalWritable decimal -> decimal.toFormatString(((DecimalTypeInfo) type).scale());
      case HiveCharWritable text -> text.getStrippedValue().toString();
      case HiveVarcharWritable text -> text.toString();
      case FloatWritable number -> (double) number.get();
      case DateWritableV2 date -> date.getDays();
      case TimestampWritableV2 time -> micros(time.getSeconds(), time.getNanos());
      case TimestampLocalTZWritable time -> micros(time.getSeconds(), time.getNanos());
      case HiveIntervalYearMonthWritable span -> span.getHiveIntervalYearMonth().getTotalMonths();
      case HiveIntervalDayTimeWritable span ->
          micros(
              span.getHiveIntervalDayTime().getTotalSeconds(),
              span.getHiveIntervalDayTime().getNanos());
      default ->
          ((PrimitiveObjectInspector) Values.writableInspector(type)).getPrimitiveJavaObject(value);
    };
  }

  /** Python has checked the value against the type, except for a decimal's digits. */
  static @Nullable Object fromJson(JsonNode json, TypeInfo type) {
    if (json.isNull()) {
      return null;
    }
    long number = json.asLong();
    return switch (Types.category(type)) {
      case BOOLEAN -> new BooleanWritable(json.asBoolean());
      case BYTE -> new ByteWritable((byte) number);
      case SHORT -> new ShortWritable((short) number);
      case INT -> new IntWritable((int) number);
      case LONG -> new LongWritable(number);
      case FLOAT -> new FloatWritable((float) json.asDouble());
      case DOUBLE -> new DoubleWritable(json.asDouble());
      case STRING -> QuickText.owning(json.asText().getBytes(UTF_8));
      case VARCHAR ->
          new HiveVarcharWritable(
              new HiveVarchar(json.asText(), ((BaseCharTypeInfo) type).getLength()));
      case CHAR ->
          new HiveCharWritable(new HiveChar(json.asText(), ((BaseCharTypeInfo) type).getLength()));
      case BINARY -> new BytesWritable(Base64.getDecoder().decode(json.asText()));
      case DECIMAL ->
          new HiveDecimalWritable(
              Decimals.result(new BigDecimal(json.asText()), (DecimalTypeInfo) type));
      case DATE -> new DateWritableV2((int) number);
      case TIMESTAMP ->
          new TimestampWritableV2(
              Timestamp.ofEpochSecond(
                  Math.floorDiv(number, MICROS_PER_SECOND),
                  (int) Math.floorMod(number, MICROS_PER_SECOND) * NANOS_PER_MICRO));
      case TIMESTAMPLOCALTZ ->
          new TimestampLocalTZWritable(
              new TimestampTZ(
                  Instant.EPOCH
                      .plus(number, ChronoUnit.MICROS)
                      .atZone(((TimestampLocalTZTypeInfo) type).timeZone())));
      case INTERVAL_YEAR_MONTH ->
          new HiveIntervalYearMonthWritable(new HiveIntervalYearMonth((int) number));
      case INTERVAL_DAY_TIME ->
          new HiveIntervalDayTimeWritable(
              new HiveIntervalDayTime(
                  number / MICROS_PER_SECOND,
                  (int) (number % MICROS_PER_SECOND) * NANOS_PER_MICRO));
      case VOID, UNKNOWN -> nested(json, type, children(type));
    };
  }

  private static Object nested(JsonNode json, TypeInfo type, List<TypeInfo> children) {
    if (type instanceof UnionTypeInfo) {
      int tag = json.get(0).asInt();
      return new StandardUnion((byte) tag, fromJson(json.get(1), children.get(tag)));
    }
    if (type instanceof MapTypeInfo) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      json.forEach(
          entry ->
              map.put(
                  fromJson(entry.get(0), children.get(0)),
                  fromJson(entry.get(1), children.get(1))));
      return map;
    }
    List<@Nullable Object> list = new ArrayList<>();
    json.forEach(
        item ->
            list.add(
                fromJson(item, children.get(type instanceof StructTypeInfo ? list.size() : 0))));
    return list;
  }

  private static List<TypeInfo> children(TypeInfo type) {
    return switch (type) {
      case MapTypeInfo map -> List.of(map.getMapKeyTypeInfo(), map.getMapValueTypeInfo());
      case UnionTypeInfo union -> union.getAllUnionObjectTypeInfos();
      default -> DuckTypes.children(type);
    };
  }

  private static long micros(long seconds, int nanos) {
    return Math.multiplyExact(seconds, MICROS_PER_SECOND) + nanos / NANOS_PER_MICRO;
  }
}
