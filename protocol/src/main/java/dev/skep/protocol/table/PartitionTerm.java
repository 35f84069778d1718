package dev.skep.protocol.table;

import dev.skep.model.Storage;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One part of an Iceberg table's partition spec.
 *
 * @param transform in Iceberg's spelling, such as {@code bucket[16]}
 */
public record PartitionTerm(String transform, String column) {
  /** The SerDe property that lists the terms. */
  public static final String PROPERTY = "skep.iceberg.partitioning";

  public static List<PartitionTerm> of(Storage storage) {
    return storage
        .serdeProperties()
        .getOrDefault(PROPERTY, "")
        .lines()
        .map(line -> line.split(" ", 2))
        .map(parts -> new PartitionTerm(parts[0], parts[1]))
        .toList();
  }

  public static String text(List<PartitionTerm> terms) {
    return terms.stream()
        .map(term -> term.transform + " " + term.column)
        .collect(Collectors.joining("\n"));
  }

  /** The transform without its number. */
  public String function() {
    return transform.replaceFirst("\\[.*", "");
  }

  /** The count of buckets, or the width to truncate to; 0 for other transforms. */
  public int number() {
    return Integer.parseInt("0" + transform.replaceAll("\\D", ""));
  }
}
