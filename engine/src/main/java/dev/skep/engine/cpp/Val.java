package dev.skep.engine.cpp;

import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * The header's value structs. Each begins with its NULL flag. The layouts give each field's true
 * type, since that decides in which registers a result comes back.
 */
enum Val {
  BOOLEAN("BooleanVal", 2, structLayout(JAVA_BYTE, JAVA_BYTE)),
  TINYINT("TinyIntVal", 3, structLayout(JAVA_BYTE, JAVA_BYTE)),
  SMALLINT("SmallIntVal", 4, holding(JAVA_SHORT)),
  INT("IntVal", 5, holding(JAVA_INT)),
  BIGINT("BigIntVal", 6, holding(JAVA_LONG)),
  FLOAT("FloatVal", 7, holding(JAVA_FLOAT)),
  DOUBLE("DoubleVal", 8, holding(JAVA_DOUBLE)),
  TIMESTAMP("TimestampVal", 9, structLayout(JAVA_BYTE, paddingLayout(3), JAVA_INT, JAVA_LONG)),
  STRING("StringVal", 10, structLayout(JAVA_BYTE, paddingLayout(3), JAVA_INT, JAVA_LONG)),
  DATE("DateVal", 11, holding(JAVA_INT)),
  DECIMAL("DecimalVal", 13, structLayout(sequenceLayout(4, JAVA_LONG))),
  /** An aggregate's state of a fixed size, which is declared as CHAR(n). */
  BUFFER("StringVal", 15, structLayout(JAVA_BYTE, paddingLayout(3), JAVA_INT, JAVA_LONG));

  static final int MOST_BYTES = 32;
  static final int ALIGNMENT = 16;

  /** Where a StringVal has its length and its pointer. */
  static final int LENGTH = 4;

  static final int POINTER = 8;

  private final String struct;
  private final int typeCode;

  @SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
  private final StructLayout layout;

  Val(String struct, int typeCode, StructLayout layout) {
    this.struct = struct;
    this.typeCode = typeCode;
    this.layout = layout;
  }

  static Val of(TypeInfo type) {
    return switch (((PrimitiveTypeInfo) type).getPrimitiveCategory()) {
      case BOOLEAN -> BOOLEAN;
      case BYTE -> TINYINT;
      case SHORT -> SMALLINT;
      case INT -> INT;
      case LONG -> BIGINT;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case TIMESTAMP -> TIMESTAMP;
      case STRING, BINARY -> STRING;
      case DATE -> DATE;
      case DECIMAL -> DECIMAL;
      case CHAR -> BUFFER;
      case VARCHAR, VOID, TIMESTAMPLOCALTZ, INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME, UNKNOWN ->
          throw new IllegalArgumentException("no native value has the type " + type);
    };
  }

  /** The C++ type of a parameter. */
  String pointer() {
    return struct + "*";
  }

  /** Its place in {@code FunctionContext::Type}. */
  int typeCode() {
    return typeCode;
  }

  StructLayout layout() {
    return layout;
  }

  boolean pointsToBytes() {
    return this == STRING || this == BUFFER;
  }

  private static StructLayout holding(ValueLayout value) {
    return structLayout(JAVA_BYTE, paddingLayout(value.byteSize() - 1), value);
  }
}
