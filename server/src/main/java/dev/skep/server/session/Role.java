package dev.skep.server.session;

/** What a user may do. Each role includes the ones before it. */
public enum Role {
  READER,
  DEVELOPER,
  ADMIN;

  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }
}
