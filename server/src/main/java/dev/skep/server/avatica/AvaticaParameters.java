package dev.skep.server.avatica;

import dev.skep.jdbc.wire.DriverRequest;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.syntax.Parameter;
import dev.skep.server.syntax.Parameters;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** The parameters of a plain Avatica client. */
final class AvaticaParameters {
  private AvaticaParameters() {}

  /** One for each {@code ?}. They have no type until a value is bound. */
  static List<AvaticaParameter> of(String sql) {
    return IntStream.range(0, Parameters.count(sql))
        .mapToObj(
            index ->
                new AvaticaParameter(
                    false, 0, 0, Types.OTHER, "unknown", Object.class.getName(), "?" + index))
        .toList();
  }

  static List<Parameter> values(@Nullable List<? extends @Nullable TypedValue> values) {
    List<Parameter> parameters = new ArrayList<>();
    if (values == null) {
      return parameters;
    }
    for (TypedValue value : values) {
      if (value == null) {
        throw new SkepException(
            ErrorCode.INVALID_OPERATION, "Parameter " + (parameters.size() + 1) + " is not set");
      }
      parameters.add(new Parameter(value.value == null ? null : convert(value)));
    }
    return parameters;
  }

  private static Object convert(TypedValue typed) {
    if (typed.type == Rep.JAVA_SQL_DATE) {
      return LocalDate.ofEpochDay(((Number) typed.value).longValue());
    } else if (typed.type == Rep.JAVA_SQL_TIMESTAMP || typed.type == Rep.JAVA_UTIL_DATE) {
      Instant instant = Instant.ofEpochMilli(((Number) typed.value).longValue());
      return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    } else if (typed.type == Rep.BYTE_STRING) {
      return ByteString.parseBase64((String) typed.value);
    } else if (typed.type == Rep.CHARACTER || typed.type == Rep.PRIMITIVE_CHAR) {
      return typed.value.toString();
    } else if (typed.type != Rep.JAVA_SQL_TIME && DriverRequest.carries(typed.value)) {
      return typed.value;
    }
    throw new SkepException(ErrorCode.UNSUPPORTED, "parameters of type " + typed.type);
  }
}
