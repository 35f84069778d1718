package dev.skep.model;

import java.util.List;

/** What a grant allows. One on a database holds for all that is in it. */
public enum Privilege {
  SELECT,
  INSERT,
  UPDATE,
  DELETE,
  EXECUTE,
  CREATE,
  ALTER,
  DROP;

  /** Those on rows, which are what ALL means for a table. */
  public static final List<Privilege> ON_ROWS = List.of(SELECT, INSERT, UPDATE, DELETE);
}
