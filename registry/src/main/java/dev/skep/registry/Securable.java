package dev.skep.registry;

import dev.skep.model.QualifiedName;
import java.util.Locale;

/**
 * What a grant is on.
 *
 * @param catalog tells an attached catalog's database from a namesake of Skep's own
 * @param name empty for a database
 */
public record Securable(String catalog, String database, Type type, String name) {
  /** The name of Skep's own catalog. */
  public static final String OWN = "";

  /** A view counts as a table. */
  public enum Type {
    DATABASE,
    TABLE,
    FUNCTION
  }

  public static Securable database(String catalog, String name) {
    return new Securable(catalog, name, Type.DATABASE, "");
  }

  public static Securable table(String catalog, QualifiedName name) {
    return new Securable(catalog, name.database(), Type.TABLE, name.name());
  }

  public static Securable function(String catalog, QualifiedName name) {
    return new Securable(catalog, name.database(), Type.FUNCTION, name.name());
  }

  /** The database that this is, or is in. */
  public Securable whole() {
    return database(catalog, database);
  }

  @Override
  public String toString() {
    return type.name().toLowerCase(Locale.ROOT)
        + " "
        + database
        + (name.isEmpty() ? "" : "." + name);
  }
}
