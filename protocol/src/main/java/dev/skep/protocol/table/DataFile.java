package dev.skep.protocol.table;

import dev.skep.model.TableColumn;
import java.util.List;

/**
 * A file that the catalog lists for a managed table.
 *
 * @param path absolute
 * @param writtenColumns for a Parquet file that INSERT wrote, the table's columns at that time;
 *     empty for a loaded file, which is in the table's declared format
 */
public record DataFile(String path, long size, List<TableColumn> writtenColumns) {}
