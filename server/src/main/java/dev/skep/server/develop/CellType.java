package dev.skep.server.develop;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The types that a CSV file's column may get, narrowest first. A leading zero keeps text text. */
enum CellType {
  INT("[-+]?(0|[1-9]\\d{0,8})"),
  BIGINT("[-+]?(0|[1-9]\\d{0,17})"),
  DOUBLE("[-+]?((0|[1-9]\\d{0,14})(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d{1,2})?"),
  BOOLEAN("(?i)true|false"),
  DATE("\\d{4}-\\d\\d-\\d\\d"),
  TIMESTAMP("\\d{4}-\\d\\d-\\d\\d[ T]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,9})?"),
  STRING("(?s).*");

  private static final int DATE_LENGTH = 10;

  private final Pattern spelling;

  CellType(String spelling) {
    this.spelling = Pattern.compile(spelling);
  }

  /** The narrowest that holds them all. */
  static CellType of(List<String> values) {
    for (CellType type : values()) {
      if (!values.isEmpty() && values.stream().allMatch(type::holds)) {
        return type;
      }
    }
    return STRING;
  }

  String sql() {
    return name().toLowerCase(Locale.ROOT);
  }

  private boolean holds(String value) {
    return spelling.matcher(value).matches()
        && ((this != DATE && this != TIMESTAMP) || isDay(value));
  }

  private static boolean isDay(String value) {
    try {
      return LocalDate.parse(value.substring(0, DATE_LENGTH)).getYear() > 0;
    } catch (DateTimeParseException _) {
      return false;
    }
  }
}
