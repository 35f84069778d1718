package dev.skep.server.syntax;

import dev.skep.model.QualifiedName;
import org.jspecify.annotations.Nullable;

/** A name as a statement gave it, with or without a database, in lower case. */
public record Name(@Nullable String database, String name) {
  public QualifiedName in(String currentDatabase) {
    return new QualifiedName(database == null ? currentDatabase : database, name);
  }

  @Override
  public String toString() {
    return database == null ? name : database + "." + name;
  }
}
