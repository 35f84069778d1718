package dev.skep.engine.bind;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import org.jspecify.annotations.Nullable;

/** A value under the name that a query knows it by, with the alias of its table. */
public record Named(@Nullable String qualifier, String name, Expr value, Reach reach) {
  /**
   * A USING join merges two columns: the merged one goes by its bare name, the two by full names.
   */
  public enum Reach {
    ANY,
    BARE,
    QUALIFIED,
    /** A partition column, which the star among a call's arguments leaves out. */
    PARTITION,
    /** By either name, but not as part of a star. */
    VIRTUAL
  }

  Named(@Nullable String qualifier, String name, Expr value) {
    this(qualifier, name, value, Reach.ANY);
  }

  /** The column that a select list or a subquery passes on, under these names. */
  Named renamed(@Nullable String newQualifier, String newName) {
    return new Named(newQualifier, newName, value, reach == Reach.PARTITION ? reach : Reach.ANY);
  }

  /** The same name for another column. */
  Named over(Column column) {
    return new Named(qualifier, name, new Expr.Ref(column), reach);
  }

  boolean answersTo(@Nullable String wantedQualifier, String wantedName) {
    if (!name.equals(wantedName)) {
      return false;
    }
    return wantedQualifier == null
        ? reach != Reach.QUALIFIED
        : reach != Reach.BARE && wantedQualifier.equals(qualifier);
  }
}
