package dev.skep.protocol.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where some of a table's rows are: in a folder, or in listed files.
 *
 * @param values one per partition column, as Hive's unescaped text, with {@link #NULL_VALUE}
 * @param location the URI of its folder, or null where {@code files} lists them
 */
public record Partition(List<String> values, @Nullable String location, List<DataFile> files) {
  public static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
}
