package dev.skep.engine.format.parquet;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** The kind of value that a Parquet column holds. */
enum StoredType {
  BOOLEAN,
  INTEGER,
  FLOAT,
  DOUBLE,
  DECIMAL,
  STRING,
  BINARY,
  DATE,
  /** A Julian day and its nanoseconds, as Hive, Impala and Spark write timestamps. */
  INT96,
  TIMESTAMP,
  LIST,
  MAP,
  STRUCT,
  OTHER;

  static StoredType of(SchemaElement element) {
    if (element.getRepetition_type() == FieldRepetitionType.REPEATED) {
      return OTHER;
    }
    LogicalType logical = element.getLogicalType();
    if (logical != null && logical.isSetTIMESTAMP()) {
      return TIMESTAMP;
    }
    ConvertedType annotation = element.getConverted_type();
    if (annotation != null) {
      return annotated(annotation);
    }
    if (logical != null) {
      return OTHER;
    }
    Type type = element.getType();
    return type == null || element.getNum_children() > 0 ? STRUCT : plain(type);
  }

  private static StoredType annotated(ConvertedType annotation) {
    return switch (annotation) {
      case UTF8, ENUM, JSON -> STRING;
      case INT_8, INT_16, INT_32, INT_64, UINT_8, UINT_16, UINT_32, UINT_64 -> INTEGER;
      case DECIMAL -> DECIMAL;
      case DATE -> DATE;
      case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> TIMESTAMP;
      case LIST -> LIST;
      case MAP -> MAP;
      case MAP_KEY_VALUE, TIME_MILLIS, TIME_MICROS, BSON, INTERVAL -> OTHER;
    };
  }

  private static StoredType plain(Type type) {
    return switch (type) {
      case BOOLEAN -> BOOLEAN;
      case INT32, INT64 -> INTEGER;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case INT96 -> INT96;
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> BINARY;
    };
  }
}
