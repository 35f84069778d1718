package dev.skep.protocol.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file that was staged for an Iceberg table.
 *
 * @param partition for each term, the text of Iceberg's own value: days for a date, and
 *     microseconds for a timestamp
 */
public record IcebergFile(
    String uri, long rows, List<@Nullable String> partition, List<Chunk> chunks) {
  /**
   * What the footer says of one simple column in one row group.
   *
   * @param nulls negative if unknown
   * @param least in Parquet's encoding, as hexadecimal digits
   */
  public record Chunk(
      int field,
      long bytes,
      long nulls,
      boolean allNull,
      @Nullable String least,
      @Nullable String greatest) {}
}
