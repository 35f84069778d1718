package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.skep.jdbc.wire.ColumnDescription;
import dev.skep.rows.Batch;
import dev.skep.rows.Encoding;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.function.Function;
import org.apache.calcite.avatica.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** Reads one column at the cursor's row. Values are those that Hive's own driver gives. */
final class ColumnAccessor extends ScalarAccessor {
  private final BatchCursor cursor;
  private final int column;
  private final int jdbcType;
  private final String label;
  private final String typeName;
  private final Encoding encoding;
  private final boolean temporalText;
  private final Calendar localCalendar;

  ColumnAccessor(BatchCursor cursor, ColumnMetaData description, Calendar localCalendar) {
    this.cursor = cursor;
    this.column = description.ordinal;
    this.jdbcType = description.type.id;
    this.label = description.label;
    this.typeName = description.type.name;
    this.encoding = Encoding.of(typeName);
    this.temporalText = description.columnClassName.equals(TemporalText.class.getName());
    this.localCalendar = localCalendar;
  }

  /** The class of {@link #getObject()}. */
  static Class<?> classOf(ColumnDescription description) {
    switch (description.jdbcType) {
      case Types.BOOLEAN:
        return Boolean.class;
      case Types.TINYINT:
        return Byte.class;
      case Types.SMALLINT:
        return Short.class;
      case Types.INTEGER:
        return Integer.class;
      case Types.BIGINT:
        return Long.class;
      case Types.FLOAT:
      case Types.DOUBLE:
        return Double.class;
      case Types.DECIMAL:
        return BigDecimal.class;
      case Types.BINARY:
        return byte[].class;
      case Types.DATE:
        return Date.class;
      case Types.TIMESTAMP:
        return Timestamp.class;
      case Types.OTHER:
        return description.typeName.equals("uniontype") ? String.class : TemporalText.class;
      default:
        return String.class;
    }
  }

  @Override
  public boolean wasNull() {
    return cursor.wasNull();
  }

  @Override
  public @Nullable Object getObject() throws SQLException {
    Batch batch = cursor.read(column);
    if (batch == null) {
      return null;
    }
    int row = cursor.row();
    switch (jdbcType) {
      case Types.BOOLEAN:
        return batch.getLong(column, row) != 0;
      case Types.TINYINT:
        return (byte) batch.getLong(column, row);
      case Types.SMALLINT:
        return (short) batch.getLong(column, row);
      case Types.INTEGER:
        return (int) batch.getLong(column, row);
      case Types.BIGINT:
        return batch.getLong(column, row);
      case Types.FLOAT:
      case Types.DOUBLE:
        return getDouble();
      case Types.DECIMAL:
        return getBigDecimal();
      case Types.BINARY:
        return batch.getBytes(column, row);
      case Types.DATE:
        return getDate(null);
      case Types.TIMESTAMP:
        return getTimestamp(null);
      default:
        String text = batch.getString(column, row);
        return temporalText ? new TemporalText(text) : text;
    }
  }

  @Override
  public <T> @Nullable T getObject(Class<T> type) throws SQLException {
    return cursor.read(column) == null ? null : type.cast(ObjectGetters.get(this, type));
  }

  @Override
  public @Nullable String getString() throws SQLException {
    Batch batch = cursor.read(column);
    if (batch == null) {
      return null;
    }
    int row = cursor.row();
    switch (jdbcType) {
      case Types.BOOLEAN:
        return Boolean.toString(batch.getLong(column, row) != 0);
      case Types.FLOAT:
        return Float.toString((float) batch.getDouble(column, row));
      case Types.DOUBLE:
        return Double.toString(batch.getDouble(column, row));
      case Types.TIMESTAMP:
        String time = batch.getString(column, row);
        return time.indexOf('.') < 0 ? time + ".0" : time;
      default:
        return encoding == Encoding.LONG
            ? Long.toString(batch.getLong(column, row))
            : batch.getString(column, row);
    }
  }

  @Override
  public byte @Nullable [] getBytes() throws SQLException {
    if (encoding != Encoding.BYTES) {
      return parse(text -> text.getBytes(UTF_8), "bytes");
    }
    Batch batch = cursor.read(column);
    return batch == null ? null : batch.getBytes(column, cursor.row());
  }

  @Override
  public boolean getBoolean() throws SQLException {
    return encoding == Encoding.LONG
        ? getLong() != 0
        : requireNonNullElse(parse(Conversions::toBoolean, "a boolean"), false);
  }

  @Override
  public byte getByte() throws SQLException {
    return (byte) within(Byte.MIN_VALUE, Byte.MAX_VALUE, "a byte");
  }

  @Override
  public short getShort() throws SQLException {
    return (short) within(Short.MIN_VALUE, Short.MAX_VALUE, "a short");
  }

  @Override
  public int getInt() throws SQLException {
    return (int) within(Integer.MIN_VALUE, Integer.MAX_VALUE, "an int");
  }

  @Override
  public long getLong() throws SQLException {
    Batch batch = cursor.read(column);
    if (batch == null) {
      return 0;
    }
    if (encoding == Encoding.LONG) {
      return batch.getLong(column, cursor.row());
    }
    try {
      return Conversions.whole(requireNonNull(getBigDecimal())).longValueExact();
    } catch (ArithmeticException e) {
      throw cannotRead(Errors.OUT_OF_RANGE, "a long");
    }
  }

  @Override
  public double getDouble() throws SQLException {
    Batch batch = cursor.read(column);
    if (batch == null) {
      return 0;
    }
    if (jdbcType == Types.DOUBLE) {
      return batch.getDouble(column, cursor.row());
    }
    // A float goes by its digits, so that 1.1 does not become 1.100000023841858.
    return encoding == Encoding.LONG
        ? (double) batch.getLong(column, cursor.row())
        : requireNonNull(parse(Double::valueOf, "a number"));
  }

  @Override
  public float getFloat() throws SQLException {
    Batch batch = cursor.read(column);
    return batch != null && jdbcType == Types.FLOAT
        ? (float) batch.getDouble(column, cursor.row())
        : super.getFloat();
  }

  @Override
  public @Nullable BigDecimal getBigDecimal() throws SQLException {
    if (encoding == Encoding.LONG) {
      return cursor.read(column) == null ? null : BigDecimal.valueOf(getLong());
    }
    return parse(text -> new BigDecimal(text.strip()), "a number");
  }

  @Override
  public @Nullable Date getDate(@Nullable Calendar calendar) throws SQLException {
    LocalDateTime time = getLocalDateTime();
    return time == null ? null : new Date(millis(time.toLocalDate().atStartOfDay(), calendar));
  }

  @Override
  public @Nullable Time getTime(@Nullable Calendar calendar) throws SQLException {
    LocalTime time = getLocalTime();
    return time == null ? null : new Time(millis(time.atDate(LocalDate.EPOCH), calendar));
  }

  @Override
  public @Nullable Timestamp getTimestamp(@Nullable Calendar calendar) throws SQLException {
    if (temporalText) {
      ZonedDateTime time = getZonedDateTime();
      return time == null ? null : Timestamp.from(time.toInstant());
    }
    LocalDateTime time = getLocalDateTime();
    return time == null ? null : WallClock.toTimestamp(time, unlessLocal(calendar));
  }

  @Nullable LocalDateTime getLocalDateTime() throws SQLException {
    return parse(
        text ->
            temporalText
                ? new TemporalText(text).toZonedDateTime().toLocalDateTime()
                : WallClock.parse(text),
        "a date or timestamp");
  }

  @Nullable LocalTime getLocalTime() throws SQLException {
    return parse(
        text -> text.indexOf('-') < 0 ? LocalTime.parse(text) : WallClock.parse(text).toLocalTime(),
        "a time");
  }

  /** A value without a zone of its own is taken in the JVM's. */
  @Nullable ZonedDateTime getZonedDateTime() throws SQLException {
    return parse(
        text ->
            temporalText
                ? new TemporalText(text).toZonedDateTime()
                : WallClock.parse(text).atZone(ZoneId.systemDefault()),
        "a timestamp");
  }

  /** The column's text through a parser, or null for NULL. */
  <T> @Nullable T parse(Function<String, T> parser, String wanted) throws SQLException {
    String text = getString();
    try {
      return text == null ? null : parser.apply(text);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw cannotRead(Errors.BAD_CONVERSION, wanted);
    }
  }

  SQLException cannotRead(String sqlState, String wanted) throws SQLException {
    String text = String.valueOf(getString());
    String shown = text.length() > 60 ? text.substring(0, 60) + "..." : text;
    return Errors.of(
        sqlState,
        "Cannot read the " + typeName + " '" + shown + "' in column " + label + " as " + wanted);
  }

  private long within(long min, long max, String wanted) throws SQLException {
    long value = getLong();
    if (value < min || value > max) {
      throw cannotRead(Errors.OUT_OF_RANGE, wanted);
    }
    return value;
  }

  private long millis(LocalDateTime time, @Nullable Calendar calendar) {
    return WallClock.toTimestamp(time, unlessLocal(calendar)).getTime();
  }

  /** Avatica passes its own calendar where the application gave none. */
  @SuppressWarnings("ReferenceEquality")
  private @Nullable Calendar unlessLocal(@Nullable Calendar calendar) {
    return calendar == localCalendar ? null : calendar;
  }
}
