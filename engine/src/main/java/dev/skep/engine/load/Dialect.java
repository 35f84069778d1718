package dev.skep.engine.load;

import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Fields;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * How a line is cut into fields. Each part is a byte, or {@link #NONE}.
 *
 * @param limit the most fields, of which the last takes the rest of the line
 */
record Dialect(int separator, int escape, int quote, int limit) {
  static final int NONE = Integer.MIN_VALUE;

  /** Those that people's programs write, and Hive's own. */
  static final String SEPARATORS = ",;\t|\1";

  private static final String CSV_SERDE = "org.apache.hadoop.hive.serde2.OpenCSVSerde";

  /** Empty unless the table is delimited text or CSV. */
  static Optional<Dialect> of(TableFormat format, Configuration conf) {
    if (format.isDelimitedText()) {
      var parameters = new Fields(format, conf).parameters();
      return Optional.of(
          new Dialect(
              parameters.getSeparators()[0],
              parameters.isEscaped() ? parameters.getEscapeChar() : NONE,
              NONE,
              parameters.isLastColumnTakesRest() ? format.columns().size() : Integer.MAX_VALUE));
    }
    if (format.isText() && format.serde().equals(CSV_SERDE)) {
      int separator = character(format, "separatorChar", ',');
      int quote = character(format, "quoteChar", '"');
      int escape = character(format, "escapeChar", '"');
      // The SerDe takes a double quote here to mean its library's default.
      return (separator | quote | escape) > Byte.MAX_VALUE
          ? Optional.empty()
          : Optional.of(
              new Dialect(separator, escape == '"' ? '\\' : escape, quote, Integer.MAX_VALUE));
    }
    return Optional.empty();
  }

  /** As a spreadsheet would write with this separator. */
  static Dialect csv(char separator) {
    return new Dialect(separator, NONE, '"', Integer.MAX_VALUE);
  }

  boolean hasQuotes() {
    return quote != NONE;
  }

  /** Programs write Hive's own separator; the others come from people's tools. */
  boolean isHivesOwn() {
    return separator == 1;
  }

  private static int character(TableFormat format, String key, char byDefault) {
    String text = format.settings().getOrDefault(key, "");
    return text.isEmpty() ? byDefault : text.charAt(0);
  }
}
