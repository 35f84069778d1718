package dev.skep.bench.differential;

import java.util.List;

/** A generated query. */
record Query(Family family, Tree tree) {
  String sql() {
    return family.sql(List.of(tree));
  }
}
