package dev.skep.engine.loader.legacy;

import java.sql.Date;
import org.apache.hive.common.util.DateParser;
import org.jspecify.annotations.Nullable;

/** Stands in for Hive 2's {@code DateParser}, which had instances and {@code java.sql}'s dates. */
public final class SqlDateParser {
  public @Nullable Date parseDate(String text) {
    return (Date) LegacyValues.toSql(DateParser.parseDate(text));
  }

  @SuppressWarnings("JavaUtilDate")
  public boolean parseDate(String text, Date result) {
    Date parsed = parseDate(text);
    if (parsed != null) {
      result.setTime(parsed.getTime());
    }
    return parsed != null;
  }
}
