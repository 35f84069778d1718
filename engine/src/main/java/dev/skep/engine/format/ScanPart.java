package dev.skep.engine.format;

import java.util.List;

/**
 * The SQL that reads some of a table's files.
 *
 * @param from a FROM item
 * @param values an expression for each wanted data column
 * @param fileIndex an expression for the entry of {@code files} that a row comes from
 */
public record ScanPart(String from, List<String> values, String fileIndex, List<TableFile> files) {}
