package dev.skep.model;

import java.util.Map;

/** A table's declared format, in the class names and SerDe properties that Hive would record. */
public record Storage(
    String serde, String inputFormat, String outputFormat, Map<String, String> serdeProperties) {}
