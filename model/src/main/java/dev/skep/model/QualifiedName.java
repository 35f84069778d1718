package dev.skep.model;

/** The name of a table, view or permanent function. Both parts are in lower case. */
public record QualifiedName(String database, String name) {
  @Override
  public String toString() {
    return database + "." + name;
  }
}
