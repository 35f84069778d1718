package dev.skep.engine.loader.legacy;

import java.math.BigDecimal;
import java.sql.Date;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.ql.udf.generic.NumericHistogram;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.SerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.lazy.LazyUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.jspecify.annotations.Nullable;

/**
 * Methods that Hive 4 no longer has. A call that does not link goes to the method here with its
 * name and arguments; the receiver, if there is one, comes first.
 */
public final class RemovedMethods {
  private RemovedMethods() {}

  public static @Nullable Date getDateValue(
      GenericUDF function,
      DeferredObject[] arguments,
      int index,
      PrimitiveCategory[] types,
      Converter[] converters)
      throws HiveException {
    Object value = arguments[index].get();
    Object converted = value == null ? null : converters[index].convert(value);
    if (converted instanceof DateWritableV2 date) {
      return (Date) LegacyValues.toSql(date.get());
    }
    return converted == null ? null : new SqlDateParser().parseDate(converted.toString());
  }

  public static @Nullable Long getConstantLongValue(
      GenericUDF function, ObjectInspector[] arguments, int index) throws UDFArgumentException {
    Object value = ((ConstantObjectInspector) arguments[index]).getWritableConstantValue();
    return value == null
        ? null
        : PrimitiveObjectInspectorUtils.getLong(value, (PrimitiveObjectInspector) arguments[index]);
  }

  public static double convertPrimitiveToDouble(Object value, PrimitiveObjectInspector inspector) {
    return PrimitiveObjectInspectorUtils.getDouble(value, inspector);
  }

  public static @Nullable HiveDecimal enforcePrecisionScale(
      @Nullable HiveDecimal value, int precision, int scale) {
    return HiveDecimal.enforcePrecisionScale(value, precision, scale);
  }

  public static @Nullable HiveDecimalWritable enforcePrecisionScale(
      @Nullable HiveDecimalWritable value, int precision, int scale) {
    HiveDecimal fitted =
        value == null ? null : enforcePrecisionScale(value.getHiveDecimal(), precision, scale);
    return fitted == null ? null : new HiveDecimalWritable(fitted);
  }

  public static @Nullable BigDecimal enforcePrecisionScale(
      @Nullable BigDecimal value, int precision, int scale) {
    HiveDecimal fitted =
        value == null ? null : enforcePrecisionScale(HiveDecimal.create(value), precision, scale);
    return fitted == null ? null : fitted.bigDecimalValue();
  }

  public static void merge(NumericHistogram histogram, @Nullable List<?> other) {
    histogram.merge(other, PrimitiveObjectInspectorFactory.writableDoubleObjectInspector);
  }

  public static void initialize(SerDe serDe, @Nullable Configuration conf, Properties table)
      throws SerDeException {
    initializeSerDe(serDe, conf, table, null);
  }

  public static void initializeSerDe(
      SerDe serDe, @Nullable Configuration conf, Properties table, @Nullable Properties partition)
      throws SerDeException {
    ((AbstractSerDe) serDe).initialize(conf, table, partition);
  }

  public static int getCount(ByteStream.Output output) {
    return output.getLength();
  }

  public static byte getByte(@Nullable String text, byte fallback) {
    return LazyUtils.getByte(text, fallback);
  }
}
