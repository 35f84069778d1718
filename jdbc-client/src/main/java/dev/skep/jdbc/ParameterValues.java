package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.jdbc.wire.DriverRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.UUID;
import org.apache.calcite.avatica.AvaticaUtils;
import org.jspecify.annotations.Nullable;

/** Turns what an application binds into the few classes of value that the server takes. */
final class ParameterValues {
  private ParameterValues() {}

  static @Nullable Object of(@Nullable Object value) throws SQLException {
    if (value instanceof byte[]) {
      return ((byte[]) value).clone();
    } else if (value == null || DriverRequest.carries(value)) {
      return value;
    } else if (value instanceof Timestamp) {
      return ((Timestamp) value).toLocalDateTime();
    } else if (value instanceof Date) {
      return ((Date) value).toLocalDate();
    } else if (value instanceof Time
        || value instanceof LocalTime
        || value instanceof CharSequence
        || value instanceof Character
        || value instanceof UUID
        || value instanceof URL) {
      return value.toString();
    } else if (value instanceof BigInteger) {
      return new BigDecimal((BigInteger) value);
    } else if (value instanceof java.util.Date) {
      return of(Timestamp.from(((java.util.Date) value).toInstant()));
    } else if (value instanceof Calendar) {
      return WallClock.of(((Calendar) value).getTimeInMillis(), 0, (Calendar) value);
    } else if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      Instant instant = Instant.from((java.time.temporal.TemporalAccessor) value);
      return LocalDateTime.ofInstant(instant, ZoneId.systemDefault());
    } else if (value instanceof Blob) {
      return bytes(((Blob) value).getBinaryStream(), Long.MAX_VALUE);
    } else if (value instanceof Clob) {
      return text(((Clob) value).getCharacterStream(), Long.MAX_VALUE);
    }
    throw Errors.unsupported("parameters of class " + value.getClass().getName());
  }

  /** The value as the given constant of {@link Types}. */
  static @Nullable Object of(@Nullable Object given, int sqlType) throws SQLException {
    Object value = of(given);
    try {
      return value == null ? null : convert(value, sqlType);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw Errors.of(
          Errors.BAD_CONVERSION, "Cannot bind '" + value + "' as JDBC type " + sqlType, e);
    }
  }

  private static Object convert(Object value, int sqlType) {
    switch (sqlType) {
      case Types.BIT:
      case Types.BOOLEAN:
        return Conversions.toBoolean(value.toString());
      case Types.TINYINT:
        return Conversions.whole(number(value)).byteValueExact();
      case Types.SMALLINT:
        return Conversions.whole(number(value)).shortValueExact();
      case Types.INTEGER:
        return Conversions.whole(number(value)).intValueExact();
      case Types.BIGINT:
        return Conversions.whole(number(value)).longValueExact();
      case Types.REAL:
        return Float.valueOf(value.toString());
      case Types.FLOAT:
      case Types.DOUBLE:
        return Double.valueOf(value.toString());
      case Types.NUMERIC:
      case Types.DECIMAL:
        return number(value);
      case Types.CHAR:
      case Types.VARCHAR:
      case Types.LONGVARCHAR:
      case Types.NCHAR:
      case Types.NVARCHAR:
      case Types.LONGNVARCHAR:
      case Types.CLOB:
      case Types.NCLOB:
        return asText(value);
      case Types.BINARY:
      case Types.VARBINARY:
      case Types.LONGVARBINARY:
      case Types.BLOB:
        return value instanceof byte[] ? value : asText(value).getBytes(UTF_8);
      case Types.DATE:
        return WallClock.parse(value.toString()).toLocalDate();
      case Types.TIMESTAMP:
        return WallClock.parse(value.toString());
      default:
        return value;
    }
  }

  private static BigDecimal number(Object value) {
    return value instanceof Boolean
        ? BigDecimal.valueOf((Boolean) value ? 1 : 0)
        : new BigDecimal(value.toString().strip());
  }

  private static String asText(Object value) {
    if (value instanceof byte[]) {
      return new String((byte[]) value, UTF_8);
    } else if (value instanceof BigDecimal) {
      return ((BigDecimal) value).toPlainString();
    } else if (value instanceof LocalDateTime) {
      return Timestamp.valueOf((LocalDateTime) value).toString();
    }
    return value.toString();
  }

  static byte @Nullable [] bytes(@Nullable InputStream in, long length) throws SQLException {
    try {
      return in == null ? null : in.readNBytes(AvaticaUtils.toSaturatedInt(length));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static @Nullable String text(@Nullable InputStream in, long length) throws SQLException {
    byte[] bytes = bytes(in, length);
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  static @Nullable String text(@Nullable Reader in, long length) throws SQLException {
    if (in == null) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[8192];
    try {
      while (text.length() < length) {
        int count = in.read(buffer, 0, (int) Math.min(buffer.length, length - text.length()));
        if (count < 0) {
          break;
        }
        text.append(buffer, 0, count);
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    return text.toString();
  }

  private static SQLException unreadable(IOException cause) {
    return Errors.of(Errors.FILE_UNREADABLE, "Cannot read a parameter's stream: " + cause, cause);
  }
}
