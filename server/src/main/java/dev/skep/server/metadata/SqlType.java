package dev.skep.server.metadata;

import dev.skep.model.Type;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** Hive's kinds of type, and what JDBC says of each. */
public enum SqlType {
  VOID(Types.NULL, null),
  BOOLEAN(Types.BOOLEAN, null),
  TINYINT(Types.TINYINT, 3),
  SMALLINT(Types.SMALLINT, 5),
  INT(Types.INTEGER, 10),
  BIGINT(Types.BIGINT, 19),
  FLOAT(Types.FLOAT, 7),
  DOUBLE(Types.DOUBLE, 15),
  DECIMAL(Types.DECIMAL, 38),
  STRING(Types.VARCHAR, Integer.MAX_VALUE),
  CHAR(Types.CHAR, 255),
  VARCHAR(Types.VARCHAR, 65535),
  BINARY(Types.BINARY, Integer.MAX_VALUE),
  DATE(Types.DATE, 10),
  TIMESTAMP(Types.TIMESTAMP, 29),
  TIMESTAMP_WITH_LOCAL_TIME_ZONE(Types.OTHER, 31),
  INTERVAL_YEAR_MONTH(Types.OTHER, null),
  INTERVAL_DAY_TIME(Types.OTHER, null),
  ARRAY(Types.ARRAY, null),
  MAP(Types.JAVA_OBJECT, null),
  STRUCT(Types.STRUCT, null),
  UNIONTYPE(Types.OTHER, null);

  private final int jdbcType;
  private final @Nullable Integer maxSize;

  SqlType(int jdbcType, @Nullable Integer maxSize) {
    this.jdbcType = jdbcType;
    this.maxSize = maxSize;
  }

  public static SqlType of(Type type) {
    return valueOf(type.kind().name());
  }

  /** The constant from {@link Types}. */
  public int jdbcType() {
    return jdbcType;
  }

  /** The digits or characters of the given type, which is of this kind. */
  public @Nullable Integer size(Type type) {
    return parameters() == null ? maxSize : Integer.valueOf(type.precision());
  }

  /** The digits after the point of the given type, which is of this kind. */
  public @Nullable Integer scale(Type type) {
    return this == DECIMAL ? Integer.valueOf(type.scale()) : maxScale();
  }

  String typeName() {
    return this == TIMESTAMP_WITH_LOCAL_TIME_ZONE ? name().replace('_', ' ') : name();
  }

  @Nullable Integer maxSize() {
    return maxSize;
  }

  @Nullable Integer maxScale() {
    if (this == TIMESTAMP || this == TIMESTAMP_WITH_LOCAL_TIME_ZONE) {
      return 9;
    }
    if (this == FLOAT || this == DOUBLE || this == DECIMAL) {
      return maxSize;
    }
    return isNumeric() || this == BOOLEAN ? 0 : null;
  }

  @Nullable Integer radix() {
    return isNumeric() ? 10 : null;
  }

  /** What a declaration gives in parentheses. */
  @Nullable String parameters() {
    return this == DECIMAL ? "precision,scale" : this == CHAR || this == VARCHAR ? "length" : null;
  }

  boolean isNumeric() {
    return compareTo(TINYINT) >= 0 && compareTo(DECIMAL) <= 0;
  }

  boolean isText() {
    return this == STRING || this == CHAR || this == VARCHAR;
  }
}
