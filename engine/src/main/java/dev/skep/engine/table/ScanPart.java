package dev.skep.engine.table;

import java.util.List;

/**
 * The SQL that reads some of a table's files.
 *
 * @param from a FROM item
 * @param values an expression for each wanted data column
 * @param partitionIndex an expression for the entry of {@code partitions} that a row belongs to
 * @param partitions positions among the partitions that the scan reads
 */
public record ScanPart(
    String from, List<String> values, String partitionIndex, List<Integer> partitions) {}
