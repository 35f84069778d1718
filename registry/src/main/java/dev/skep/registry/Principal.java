package dev.skep.registry;

import java.util.Locale;

/** Whom a privilege or a role is granted to. The name is in lower case. */
public record Principal(Type type, String name) {
  /** The role that everyone has. */
  public static final String PUBLIC = "public";

  /** A group is a directory's or a token's. */
  public enum Type {
    USER,
    GROUP,
    ROLE
  }

  public static Principal role(String name) {
    return new Principal(Type.ROLE, name);
  }

  @Override
  public String toString() {
    return type.name().toLowerCase(Locale.ROOT) + " " + name;
  }
}
