package dev.skep.engine.format.serde;

import com.google.common.primitives.Doubles;
import dev.skep.engine.plan.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/**
 * JsonSerDe reads a word as the number 0, and wraps a number that is too large. So it is asked for
 * strings in their place, and what does not fit becomes NULL, as in a text file.
 */
final class JsonNumbers implements RecordParser {
  private final List<TypeInfo> columns;
  private final AbstractSerDe texts;
  private final Consumer<String> unread;

  JsonNumbers(
      List<TypeInfo> columns, Properties properties, FormatClasses classes, Consumer<String> unread)
      throws SerDeException {
    this.columns = columns;
    this.unread = unread;
    Properties asTexts = (Properties) properties.clone();
    asTexts.setProperty(
        serdeConstants.LIST_COLUMN_TYPES,
        columns.stream().map(type -> asText(type).getTypeName()).collect(Collectors.joining(":")));
    texts = classes.newSerDe(asTexts);
  }

  @Override
  public @Nullable Object parse(Writable record) throws SerDeException {
    Object row = texts.deserialize(record);
    return row == null ? null : fields(row, columns);
  }

  private static TypeInfo asText(TypeInfo type) {
    return switch (type) {
      case ListTypeInfo list ->
          TypeInfoFactory.getListTypeInfo(asText(list.getListElementTypeInfo()));
      case MapTypeInfo map ->
          TypeInfoFactory.getMapTypeInfo(
              map.getMapKeyTypeInfo(), asText(map.getMapValueTypeInfo()));
      case StructTypeInfo struct ->
          TypeInfoFactory.getStructTypeInfo(
              struct.getAllStructFieldNames(),
              struct.getAllStructFieldTypeInfos().stream().map(JsonNumbers::asText).toList());
      default -> Types.isNumeric(type) ? TypeInfoFactory.stringTypeInfo : type;
    };
  }

  private Object fields(Object struct, List<TypeInfo> types) {
    List<?> given = (List<?>) struct;
    @Nullable Object[] fields = new Object[types.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = convert(given.get(i), types.get(i));
    }
    return fields;
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object convert(@Nullable Object value, TypeInfo type) {
    if (value == null) {
      return null;
    }
    if (type instanceof StructTypeInfo struct) {
      return fields(value, struct.getAllStructFieldTypeInfos());
    }
    if (type instanceof ListTypeInfo list) {
      ((List<@Nullable Object>) value)
          .replaceAll(each -> convert(each, list.getListElementTypeInfo()));
    } else if (type instanceof MapTypeInfo map) {
      ((Map<?, @Nullable Object>) value)
          .replaceAll((_, each) -> convert(each, map.getMapValueTypeInfo()));
    } else if (Types.isNumeric(type)) {
      String text = value.toString().strip();
      Object number = number(text.equals("true") ? "1" : text.equals("false") ? "0" : text, type);
      if (number == null && !text.isEmpty()) {
        unread.accept("holds '%s', which is no %s".formatted(text, type));
      }
      return number;
    }
    return value;
  }

  private static @Nullable Object number(String text, TypeInfo type) {
    if (Types.isApproximate(type)) {
      Double real = Doubles.tryParse(text);
      return real == null
          ? null
          : type.equals(TypeInfoFactory.floatTypeInfo)
              ? new FloatWritable(Float.parseFloat(text))
              : new DoubleWritable(real);
    }
    if (type instanceof DecimalTypeInfo decimal) {
      HiveDecimal fitted =
          HiveDecimal.enforcePrecisionScale(
              HiveDecimal.create(text), decimal.precision(), decimal.scale());
      return fitted == null ? null : new HiveDecimalWritable(fitted);
    }
    try {
      // A fraction is cut off, as in a text file.
      HiveDecimal parsed = HiveDecimal.create(text);
      if (parsed == null) {
        return null;
      }
      BigDecimal exact = parsed.bigDecimalValue().setScale(0, RoundingMode.DOWN);
      return switch (Types.bits(type)) {
        case Byte.SIZE -> new ByteWritable(exact.byteValueExact());
        case Short.SIZE -> new ShortWritable(exact.shortValueExact());
        case Integer.SIZE -> new IntWritable(exact.intValueExact());
        default -> new LongWritable(exact.longValueExact());
      };
    } catch (ArithmeticException _) {
      return null;
    }
  }
}
