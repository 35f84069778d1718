package dev.skep.model;

import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hive's names for partitions, such as {@code year=2024/city=a%2Fb}, which are also their folders.
 */
public final class PartitionNames {
  /** The value of the partition for NULL and the empty string. */
  public static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private static final Pattern SPECIAL =
      Pattern.compile("[\\x00-\\x1F\\x7F\"#%'*/:=?\\\\{\\[\\]^]");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private PartitionNames() {}

  /**
   * The name of the partition with these values, which may be those of the leading columns only.
   */
  public static String name(List<TableColumn> columns, List<String> values) {
    StringJoiner name = new StringJoiner("/");
    for (int i = 0; i < values.size(); i++) {
      name.add(escape(columns.get(i).name()) + "=" + escape(values.get(i)));
    }
    return name.toString();
  }

  /** Where a partition of a table with a folder goes unless it is given a location. */
  public static String folder(
      String tableLocation, List<TableColumn> columns, List<String> values) {
    return values.isEmpty() ? tableLocation : tableLocation + "/" + name(columns, values);
  }

  public static String escape(String text) {
    return SPECIAL
        .matcher(text)
        .replaceAll(match -> "%" + HEX.toHexDigits((byte) match.group().charAt(0)));
  }

  public static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(match.group(1)))));
  }
}
