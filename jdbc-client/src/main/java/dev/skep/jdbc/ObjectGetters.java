package dev.skep.jdbc;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The classes that {@code getObject(column, type)} can give. */
final class ObjectGetters {
  private interface Getter {
    /** Called only on a value that is not NULL. */
    @Nullable Object get(ColumnAccessor column) throws SQLException;
  }

  private static final Map<Class<?>, Getter> GETTERS = new HashMap<>();

  static {
    GETTERS.put(String.class, ColumnAccessor::getString);
    GETTERS.put(Boolean.class, ColumnAccessor::getBoolean);
    GETTERS.put(Byte.class, ColumnAccessor::getByte);
    GETTERS.put(Short.class, ColumnAccessor::getShort);
    GETTERS.put(Integer.class, ColumnAccessor::getInt);
    GETTERS.put(Long.class, ColumnAccessor::getLong);
    GETTERS.put(Float.class, ColumnAccessor::getFloat);
    GETTERS.put(Double.class, ColumnAccessor::getDouble);
    GETTERS.put(BigDecimal.class, ColumnAccessor::getBigDecimal);
    GETTERS.put(BigInteger.class, column -> requireNonNull(column.getBigDecimal()).toBigInteger());
    GETTERS.put(byte[].class, ColumnAccessor::getBytes);
    GETTERS.put(Date.class, column -> column.getDate(null));
    GETTERS.put(Time.class, column -> column.getTime(null));
    GETTERS.put(Timestamp.class, column -> column.getTimestamp(null));
    GETTERS.put(LocalDateTime.class, ColumnAccessor::getLocalDateTime);
    GETTERS.put(LocalDate.class, column -> requireNonNull(column.getLocalDateTime()).toLocalDate());
    GETTERS.put(LocalTime.class, ColumnAccessor::getLocalTime);
    GETTERS.put(ZonedDateTime.class, ColumnAccessor::getZonedDateTime);
    GETTERS.put(Instant.class, column -> requireNonNull(column.getZonedDateTime()).toInstant());
    GETTERS.put(
        OffsetDateTime.class,
        column -> requireNonNull(column.getZonedDateTime()).toOffsetDateTime());
    GETTERS.put(
        Period.class,
        column -> column.parse(text -> new TemporalText(text).toPeriod(), "a period"));
    GETTERS.put(
        Duration.class,
        column -> column.parse(text -> new TemporalText(text).toDuration(), "a duration"));
    GETTERS.put(UUID.class, column -> column.parse(UUID::fromString, "a UUID"));
  }

  private ObjectGetters() {}

  static @Nullable Object get(ColumnAccessor column, Class<?> type) throws SQLException {
    Getter getter = GETTERS.get(type);
    Object value = getter == null ? column.getObject() : getter.get(column);
    if (!type.isInstance(value)) {
      throw column.cannotRead(Errors.BAD_CONVERSION, type.getName());
    }
    return value;
  }
}
