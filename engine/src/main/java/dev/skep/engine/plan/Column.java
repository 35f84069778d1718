package dev.skep.engine.plan;

import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** A column of a plan. Its id is unique within a statement, and is all that names it. */
public record Column(int id, TypeInfo type) {
  /** Its name in DuckDB's SQL. */
  public String sqlName() {
    return "c" + id;
  }
}
