package dev.skep.protocol.table;

import java.util.List;

/**
 * A file that the catalog lists for a managed table.
 *
 * @param path absolute
 * @param writtenTypes for a Parquet file that INSERT wrote, the Hive types of its columns at that
 *     time, by position; empty for a loaded file, which is in the table's declared format
 */
public record DataFile(String path, long size, List<String> writtenTypes) {}
