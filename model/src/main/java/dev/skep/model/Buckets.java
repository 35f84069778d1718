package dev.skep.model;

import java.util.List;

/** A table's CLUSTERED BY clause. It is recorded and shown; files are not split by it. */
public record Buckets(List<String> columns, List<SortColumn> sortedBy, int count) {
  /** A column of SORTED BY. */
  public record SortColumn(String name, boolean ascending) {}
}
