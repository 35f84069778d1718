package dev.skep.engine.duckdb;

import java.math.BigInteger;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;

/** Awkward values of any type, as Hive's standard Java objects. */
final class RandomValues {
  private static final List<String> PIECES =
      List.of("a", " ", "é", "🐝", "'", "\\", "\0", "\u00a0", "twelve bytes");
  private static final double[] DOUBLES = {
    0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE
  };
  private static final int FIRST_DAY = -719_162;
  private static final int LAST_DAY = 2_932_896;

  private final Random random;

  RandomValues(long seed) {
    random = new Random(seed);
  }

  Object next(TypeInfo type) {
    if (random.nextInt(8) == 0) {
      return null;
    }
    return switch (type) {
      case ListTypeInfo list -> {
        List<Object> elements = new ArrayList<>();
        for (int i = random.nextInt(6); i > 0; i--) {
          elements.add(next(list.getListElementTypeInfo()));
        }
        yield elements;
      }
      case MapTypeInfo map -> {
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
          entries.put(next(map.getMapKeyTypeInfo()), next(map.getMapValueTypeInfo()));
        }
        yield entries;
      }
      case StructTypeInfo struct ->
          struct.getAllStructFieldTypeInfos().stream().map(this::next).toList();
      case UnionTypeInfo union -> {
        int tag = random.nextInt(union.getAllUnionObjectTypeInfos().size());
        yield new StandardUnion((byte) tag, next(union.getAllUnionObjectTypeInfos().get(tag)));
      }
      default -> primitive((PrimitiveTypeInfo) type);
    };
  }

  private Object primitive(PrimitiveTypeInfo type) {
    return switch (type.getPrimitiveCategory()) {
      case VOID, UNKNOWN -> null;
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (byte) random.nextInt();
      case SHORT -> (short) random.nextInt();
      case INT -> random.nextInt();
      case LONG -> random.nextInt(9) == 0 ? Long.MIN_VALUE : random.nextLong();
      case FLOAT -> (float) real();
      case DOUBLE -> real();
      case STRING -> text();
      case VARCHAR -> new HiveVarchar(text(), ((BaseCharTypeInfo) type).getLength());
      case CHAR -> new HiveChar(text(), ((BaseCharTypeInfo) type).getLength());
      case BINARY -> {
        byte[] bytes = new byte[random.nextInt(30)];
        random.nextBytes(bytes);
        yield bytes;
      }
      case DECIMAL -> decimal((DecimalTypeInfo) type);
      case DATE -> Date.ofEpochDay(day());
      case TIMESTAMP -> Timestamp.ofEpochSecond(second(), nanos());
      case TIMESTAMPLOCALTZ -> new TimestampTZ(second(), nanos(), ZoneId.systemDefault());
      case INTERVAL_YEAR_MONTH -> new HiveIntervalYearMonth(random.nextInt());
      case INTERVAL_DAY_TIME -> new HiveIntervalDayTime(random.nextLong() >> 20, nanos());
    };
  }

  private HiveDecimal decimal(DecimalTypeInfo type) {
    BigInteger limit = BigInteger.TEN.pow(1 + random.nextInt(type.precision()));
    BigInteger digits = new BigInteger(130, random).mod(limit);
    return HiveDecimal.create(random.nextBoolean() ? digits : digits.negate(), type.scale());
  }

  private double real() {
    return random.nextInt(4) == 0 ? DOUBLES[random.nextInt(DOUBLES.length)] : random.nextGaussian();
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(8); i > 0; i--) {
      text.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return text.toString();
  }

  private int day() {
    return random.nextBoolean() ? random.nextInt(FIRST_DAY, LAST_DAY + 1) : random.nextInt(-9, 9);
  }

  private long second() {
    return day() * 86_400L + random.nextInt(86_400);
  }

  private int nanos() {
    return List.of(0, 120_000_000, random.nextInt(1_000_000_000)).get(random.nextInt(3));
  }
}
