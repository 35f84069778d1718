package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;

import dev.skep.engine.plan.Expr.Literal;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.common.type.TimestampTZUtil;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Reads constants, with the types that Hive gives them. */
public final class Literals {
  private Literals() {}

  public static Literal of(String value) {
    return new Literal(TypeInfoFactory.stringTypeInfo, new Text(value));
  }

  static Literal of(boolean value) {
    return new Literal(TypeInfoFactory.booleanTypeInfo, new BooleanWritable(value));
  }

  static Literal of(int value) {
    return new Literal(TypeInfoFactory.intTypeInfo, new IntWritable(value));
  }

  static Literal of(long value) {
    return new Literal(TypeInfoFactory.longTypeInfo, new LongWritable(value));
  }

  static Literal of(double value) {
    return new Literal(TypeInfoFactory.doubleTypeInfo, new DoubleWritable(value));
  }

  /** A decimal with just the digits that its value needs. */
  static Literal of(HiveDecimal value) {
    int scale = value.scale();
    return new Literal(
        TypeInfoFactory.getDecimalTypeInfo(Math.max(Math.max(value.precision(), scale), 1), scale),
        new HiveDecimalWritable(value));
  }

  /** The node's value, or null if it is no constant. */
  static @Nullable Literal read(ASTNode node, ZoneId zone) {
    try {
      return switch (node.getType()) {
        case HiveParser.TOK_NULL -> new Literal(TypeInfoFactory.voidTypeInfo, null);
        case HiveParser.KW_TRUE -> of(true);
        case HiveParser.KW_FALSE -> of(false);
        case HiveParser.Number, HiveParser.IntegralLiteral, HiveParser.NumberLiteral ->
            number(node.getText().toUpperCase(Locale.ROOT));
        case HiveParser.StringLiteral, HiveParser.TOK_STRINGLITERALSEQUENCE ->
            of(Names.string(node));
        case HiveParser.TOK_CHARSETLITERAL ->
            of(
                BaseSemanticAnalyzer.charSetString(
                    child(node, 0).getText(), child(node, 1).getText()));
        case HiveParser.TOK_DATELITERAL ->
            new Literal(
                TypeInfoFactory.dateTypeInfo, new DateWritableV2(Date.valueOf(unquoted(node))));
        case HiveParser.TOK_TIMESTAMPLITERAL ->
            new Literal(
                TypeInfoFactory.timestampTypeInfo,
                new TimestampWritableV2(Timestamp.valueOf(unquoted(node))));
        case HiveParser.TOK_TIMESTAMPLOCALTZLITERAL -> instant(unquoted(node), zone);
        default -> null;
      };
    } catch (IllegalArgumentException | DateTimeException | SemanticException e) {
      throw Syntax.invalid(node, "Invalid constant " + node.getText() + ": " + e.getMessage());
    }
  }

  private static String unquoted(ASTNode node) {
    return BaseSemanticAnalyzer.stripQuotes(node.getText());
  }

  private static Literal instant(String text, ZoneId zone) {
    TimestampTZ parsed = TimestampTZUtil.parse(text, zone);
    TimestampTZ local = new TimestampTZ(parsed.getZonedDateTime().withZoneSameInstant(zone));
    return new Literal(
        TypeInfoFactory.getTimestampTZTypeInfo(zone), new TimestampLocalTZWritable(local));
  }

  private static Literal number(String text) {
    if (text.endsWith("BD")) {
      HiveDecimal value = HiveDecimal.create(text.substring(0, text.length() - 2));
      return value == null
          ? new Literal(TypeInfoFactory.getDecimalTypeInfo(1, 0), null)
          : of(value);
    }
    String digits = text.substring(0, text.length() - 1);
    return switch (text.charAt(digits.length())) {
      case 'Y' ->
          new Literal(TypeInfoFactory.byteTypeInfo, new ByteWritable(Byte.parseByte(digits)));
      case 'S' ->
          new Literal(TypeInfoFactory.shortTypeInfo, new ShortWritable(Short.parseShort(digits)));
      case 'L' -> of(Long.parseLong(digits));
      case 'F' ->
          new Literal(TypeInfoFactory.floatTypeInfo, new FloatWritable(Float.parseFloat(digits)));
      case 'D' -> approximate(digits);
      default -> text.contains("E") ? approximate(text) : exact(text);
    };
  }

  /** The first of int, bigint, decimal and double that holds it. */
  private static Literal exact(String text) {
    BigDecimal number = new BigDecimal(text);
    int bits = number.unscaledValue().bitLength();
    if (!text.contains(".") && bits < Long.SIZE) {
      return bits < Integer.SIZE ? of(number.intValue()) : of(number.longValue());
    }
    HiveDecimal decimal = HiveDecimal.create(number);
    return decimal == null ? approximate(text) : of(decimal);
  }

  private static Literal approximate(String text) {
    return of(Double.parseDouble(text));
  }
}
