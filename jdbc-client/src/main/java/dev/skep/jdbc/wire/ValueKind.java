package dev.skep.jdbc.wire;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The classes of value that a request may carry. The order is part of the wire format. */
enum ValueKind {
  STRING(String.class, text -> text),
  BOOLEAN(Boolean.class, Boolean::valueOf),
  BYTE(Byte.class, Byte::valueOf),
  SHORT(Short.class, Short::valueOf),
  INTEGER(Integer.class, Integer::valueOf),
  LONG(Long.class, Long::valueOf),
  FLOAT(Float.class, Float::valueOf),
  DOUBLE(Double.class, Double::valueOf),
  DECIMAL(BigDecimal.class, BigDecimal::new),
  DATE(LocalDate.class, LocalDate::parse),
  TIMESTAMP(LocalDateTime.class, LocalDateTime::parse),
  BINARY(byte[].class, Base64.getDecoder()::decode);

  private static final int NULL = -1;

  private final Class<?> type;

  @SuppressWarnings("ImmutableEnumChecker") // The parsers hold no state.
  private final Function<String, Object> parser;

  ValueKind(Class<?> type, Function<String, Object> parser) {
    this.type = type;
    this.parser = parser;
  }

  static Optional<ValueKind> of(Object value) {
    return Arrays.stream(values()).filter(kind -> kind.type.isInstance(value)).findFirst();
  }

  static void write(DataOutputStream out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeByte(NULL);
      return;
    }
    ValueKind kind = of(value).orElseThrow();
    out.writeByte(kind.ordinal());
    Fields.writeText(
        out,
        kind == BINARY ? Base64.getEncoder().encodeToString((byte[]) value) : value.toString());
  }

  static @Nullable Object read(DataInputStream in) throws IOException {
    int kind = in.readByte();
    return kind == NULL ? null : values()[kind].parser.apply(Fields.readText(in));
  }
}
