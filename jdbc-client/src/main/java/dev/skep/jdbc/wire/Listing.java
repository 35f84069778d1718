package dev.skep.jdbc.wire;

/** The metadata that the server lists. Each takes the arguments of its JDBC method. */
public enum Listing {
  CATALOGS,
  SCHEMAS,
  TABLES,
  TABLE_TYPES,
  COLUMNS,
  TYPE_INFO,
  FUNCTIONS
}
