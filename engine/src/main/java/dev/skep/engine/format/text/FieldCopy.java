package dev.skep.engine.format.text;

import static dev.skep.engine.value.PlainValues.OTHER;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.value.ByteSearch;
import dev.skep.engine.value.PlainValues;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Copies one column's fields to a vector: usual spellings directly, others through Hive's classes.
 */
public final class FieldCopy {
  private enum Shortcut {
    STRING,
    ESCAPED_STRING,
    INTEGER,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIMESTAMP,
    NONE
  }

  private final Fields fields;
  private final int column;
  private final Shortcut shortcut;
  private final byte escape;
  private final int precision;
  private final int scale;
  private final char[] digits = new char[32];

  /** The bits that an integer's type lacks to be a long. */
  private final int spareBits;

  public FieldCopy(Fields fields, int column) {
    this.fields = fields;
    this.column = column;
    TypeInfo type = fields.types().get(column);
    shortcut = shortcut(type, fields.parameters());
    escape = fields.parameters().getEscapeChar();
    precision = type instanceof DecimalTypeInfo decimal ? decimal.precision() : 0;
    scale = type instanceof DecimalTypeInfo decimal ? decimal.scale() : 0;
    spareBits =
        switch (type.getTypeName()) {
          case "tinyint" -> Long.SIZE - Byte.SIZE;
          case "smallint" -> Long.SIZE - Short.SIZE;
          case "int" -> Long.SIZE - Integer.SIZE;
          default -> 0;
        };
  }

  /** False if the field holds text that is no value of its type, and so became NULL. */
  public boolean copy(byte[] text, VectorWriter vector, int row) {
    if (fields.isNull(column)) {
      vector.setNull(row);
      return true;
    }
    int start = fields.start(column);
    int end = fields.end(column);
    if (copyPlain(text, start, end, vector, row)) {
      return true;
    }
    Object value = fields.value(column);
    vector.write(row, value, fields.inspector(column));
    return value != null || start == end;
  }

  private boolean copyPlain(byte[] text, int start, int end, VectorWriter vector, int row) {
    return switch (shortcut) {
      case STRING -> setString(text, start, end, vector, row);
      case ESCAPED_STRING ->
          ByteSearch.indexOfEither(text, start, end, escape, escape) == end
              && setString(text, start, end, vector, row);
      case INTEGER -> {
        long value = PlainValues.integer(text, start, end);
        yield (value << spareBits) >> spareBits == value && setLong(value, vector, row);
      }
      case FLOAT, DOUBLE -> setReal(text, start, end, vector, row);
      case DECIMAL -> setLong(PlainValues.decimal(text, start, end, precision, scale), vector, row);
      case DATE ->
          end - start == PlainValues.DATE_LENGTH
              && setLong(PlainValues.epochDay(text, start), vector, row);
      case TIMESTAMP ->
          end - start >= PlainValues.TIMESTAMP_LENGTH
              && setTimestamp(text, start, end, vector, row);
      case NONE -> false;
    };
  }

  private boolean setReal(byte[] text, int start, int end, VectorWriter vector, int row) {
    double plain = shortcut == Shortcut.DOUBLE ? PlainValues.real(text, start, end) : Double.NaN;
    if (!Double.isNaN(plain)) {
      vector.setDouble(row, plain);
      return true;
    }
    int length = end - start;
    if (length == 0 || length > digits.length || !Character.isDigit(text[end - 1])) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      digits[i] = (char) text[start + i];
    }
    try {
      vector.setDouble(
          row,
          shortcut == Shortcut.FLOAT
              ? NumberInput.parseFloat(digits, 0, length, true)
              : NumberInput.parseDouble(digits, 0, length, true));
      return true;
    } catch (NumberFormatException e) {
      return false;
    }
  }

  private static boolean setString(byte[] text, int start, int end, VectorWriter vector, int row) {
    vector.setBytes(row, text, start, end - start);
    return true;
  }

  private static boolean setLong(long value, VectorWriter vector, int row) {
    if (value == OTHER) {
      return false;
    }
    vector.setLong(row, value);
    return true;
  }

  private static boolean setTimestamp(
      byte[] text, int start, int end, VectorWriter vector, int row) {
    long seconds = PlainValues.epochSecond(text, start);
    long nanos = PlainValues.nanos(text, start + PlainValues.TIMESTAMP_LENGTH, end);
    if (seconds == OTHER || nanos == OTHER) {
      return false;
    }
    vector.setTimestamp(row, seconds, (int) nanos);
    return true;
  }

  private static Shortcut shortcut(TypeInfo type, LazySerDeParameters parameters) {
    if (!(type instanceof PrimitiveTypeInfo primitive)) {
      return Shortcut.NONE;
    }
    return switch (primitive.getPrimitiveCategory()) {
      case STRING, VARCHAR, CHAR ->
          parameters.isEscaped() ? Shortcut.ESCAPED_STRING : Shortcut.STRING;
      case BYTE, SHORT, INT, LONG -> Shortcut.INTEGER;
      case FLOAT -> Shortcut.FLOAT;
      case DOUBLE -> Shortcut.DOUBLE;
      case DECIMAL -> Shortcut.DECIMAL;
      case DATE -> Shortcut.DATE;
      case TIMESTAMP ->
          parameters.getTimestampFormats() == null ? Shortcut.TIMESTAMP : Shortcut.NONE;
      case VOID,
          BOOLEAN,
          BINARY,
          TIMESTAMPLOCALTZ,
          INTERVAL_YEAR_MONTH,
          INTERVAL_DAY_TIME,
          UNKNOWN ->
          Shortcut.NONE;
    };
  }
}
