package dev.skep.protocol.table;

import dev.skep.model.PartitionNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a table's rows.
 *
 * @param values one per partition column, as Hive's unescaped text, with {@link #NULL_VALUE}
 * @param location the URI of its folder, or null where the catalog lists its files
 */
public record Partition(List<String> values, @Nullable String location) {
  public static final String NULL_VALUE = PartitionNames.NULL_VALUE;
}
