package dev.skep.engine.bind;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a query inherits from the text around it.
 *
 * @param outer the clause whose names and aggregates a correlated subquery may use
 * @param stored whether this is a view's text, which sees nothing temporary
 * @param newView collects the qualified names while a view is being defined
 * @param depth how many views and macros have been unfolded to get here
 */
record Surroundings(
    Function<String, @Nullable CommonTable> commonTables,
    @Nullable ExpressionBinder outer,
    boolean stored,
    @Nullable ViewText newView,
    int depth) {
  static final Surroundings NONE = new Surroundings(_ -> null, null, false, null, 0);
  private static final int MAX_DEPTH = 100;

  Surroundings with(Function<String, @Nullable CommonTable> nearer) {
    return new Surroundings(
        name -> nearer.apply(name) instanceof CommonTable table ? table : commonTables.apply(name),
        outer,
        stored,
        newView,
        depth);
  }

  Surroundings within(ExpressionBinder clause) {
    return new Surroundings(commonTables, clause, stored, newView, depth);
  }

  /** The surroundings of the text of a view or macro that is used here. */
  Surroundings unfolding(String what, boolean isView) {
    if (depth == MAX_DEPTH) {
      throw new SkepException(
          ErrorCode.SEMANTIC,
          what + " is recursive, or lies over " + MAX_DEPTH + " views and macros deep");
    }
    return new Surroundings(_ -> null, null, isView, null, depth + 1);
  }
}
