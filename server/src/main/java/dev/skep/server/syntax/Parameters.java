package dev.skep.server.syntax;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a prepared statement's values into its text, each as one typed literal. */
public final class Parameters {
  private static final int MAX_PRECISION = 38;

  /** Where a {@code ?} stands, and whether Hive's grammar takes only a bare number there. */
  private record Marker(int position, boolean rowCount) {}

  private Parameters() {}

  /** How many {@code ?} stand outside quotes and comments. */
  public static int count(String sql) {
    return markers(sql).size();
  }

  public static String splice(String sql, List<Parameter> parameters) {
    List<Marker> markers = markers(sql);
    if (markers.size() != parameters.size()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "The statement has "
              + markers.size()
              + " parameters, but "
              + parameters.size()
              + " values were given");
    }
    return splice(sql, markers, parameters);
  }

  /** The statement with a stand-in for each parameter, good enough to find its columns. */
  public static String spliceNulls(String sql) {
    List<Marker> markers = markers(sql);
    return splice(
        sql,
        markers,
        markers.stream().map(marker -> new Parameter(marker.rowCount() ? 0 : null)).toList());
  }

  private static String splice(String sql, List<Marker> markers, List<Parameter> parameters) {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < markers.size(); i++) {
      Marker marker = markers.get(i);
      Object value = parameters.get(i).value();
      // The blanks keep a literal from fusing with a neighbour: 1-? must not become a comment.
      text.append(sql, copied, marker.position())
          .append(' ')
          .append(marker.rowCount() && value instanceof Number ? value : literal(value))
          .append(' ');
      copied = marker.position() + 1;
    }
    return text.append(sql, copied, sql.length()).toString();
  }

  private static List<Marker> markers(String sql) {
    List<Marker> markers = new ArrayList<>();
    boolean inLimit = false;
    int at = sql.indexOf('?') < 0 ? sql.length() : Lexer.skipBlank(sql, 0);
    while (at < sql.length()) {
      int end = Lexer.tokenEnd(sql, at);
      char first = sql.charAt(at);
      if (first == '?') {
        markers.add(new Marker(at, inLimit));
      } else if (first != ',' && !Character.isDigit(first)) {
        String word = sql.substring(at, end);
        inLimit = word.equalsIgnoreCase("LIMIT") || (inLimit && word.equalsIgnoreCase("OFFSET"));
      }
      at = Lexer.skipBlank(sql, end);
    }
    return markers;
  }

  private static String literal(@Nullable Object value) {
    return switch (value) {
      case null -> "NULL";
      case Boolean flag -> flag.toString();
      case Byte number -> number == Byte.MIN_VALUE ? cast(number, "TINYINT") : number + "Y";
      case Short number -> number == Short.MIN_VALUE ? cast(number, "SMALLINT") : number + "S";
      case Integer number -> number == Integer.MIN_VALUE ? cast(number, "INT") : number.toString();
      case Long number -> number == Long.MIN_VALUE ? cast(number, "BIGINT") : number + "L";
      case Float number -> cast(number, "FLOAT");
      case Double number -> Double.isFinite(number) ? number + "D" : cast(number, "DOUBLE");
      case BigDecimal number -> decimal(number);
      case String text -> quote(text);
      case byte[] bytes -> "unhex('" + HexFormat.of().formatHex(bytes) + "')";
      case LocalDate date -> "DATE '" + date + "'";
      case LocalDateTime time ->
          "TIMESTAMP '"
              + time.toLocalDate()
              + " "
              + DateTimeFormatter.ISO_LOCAL_TIME.format(time)
              + "'";
      default ->
          throw new SkepException(ErrorCode.UNSUPPORTED, "a parameter of " + value.getClass());
    };
  }

  private static String decimal(BigDecimal number) {
    if ((long) number.precision() - number.scale() > MAX_PRECISION || number.scale() > 2000) {
      throw new SkepException(
          ErrorCode.BAD_DATA, "The parameter " + number + " does not fit a DECIMAL");
    }
    return number.toPlainString() + "BD";
  }

  private static String cast(Number number, String type) {
    return "CAST('" + number + "' AS " + type + ")";
  }

  /** The string literal of any text. */
  public static String quote(String text) {
    StringBuilder literal = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\\' || c == '\'') {
        literal.append('\\').append(c);
      } else if (c < ' ' || c == '\uFFFF') {
        literal.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        literal.append(c);
      }
    }
    return literal.append('\'').toString();
  }
}
