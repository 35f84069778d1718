package dev.skep.engine.format.serde;

import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.io.Writable;

/**
 * OpenCSVSerde writes NULL as nothing and quotes every value, yet reads both nothing and {@code ""}
 * as an empty string. On a line that is written that way, nothing is NULL again.
 */
final class CsvNulls implements RecordParser {
  private final AbstractSerDe serDe;

  /** One field with the separator after it. The group is the value with its quotes. */
  private final Pattern field;

  CsvNulls(AbstractSerDe serDe, Properties properties) {
    this.serDe = serDe;
    String quote = character(properties, OpenCSVSerde.QUOTECHAR, "\"");
    String escape = character(properties, OpenCSVSerde.ESCAPECHAR, "\"");
    String separator = character(properties, OpenCSVSerde.SEPARATORCHAR, ",");
    field =
        Pattern.compile(
            "(%1$s(?:[^%1$s%2$s]++|%2$s[%1$s%2$s])*+%1$s)?(?:%3$s|$)"
                .formatted(quote, escape, separator));
  }

  @Override
  public Object parse(Writable record) throws SerDeException {
    List<?> row = (List<?>) serDe.deserialize(record);
    if (row.contains("")) {
      String line = record.toString();
      Matcher next = field.matcher(line);
      boolean[] bare = new boolean[row.size()];
      for (int i = 0, at = 0; i < bare.length; i++, at = next.end()) {
        if (!next.region(at, line.length()).lookingAt()) {
          return row;
        }
        bare[i] = next.group(1) == null;
      }
      for (int i = 0; i < bare.length; i++) {
        if (bare[i]) {
          row.set(i, null);
        }
      }
    }
    return row;
  }

  private static String character(Properties properties, String key, String usual) {
    return "\\x{%x}".formatted((int) properties.getProperty(key, usual).charAt(0));
  }
}
