package dev.skep.engine.bind;

import com.google.common.collect.ImmutableMap;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Map;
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
    Map<String, CommonTable> commonTables,
    @Nullable ExpressionBinder outer,
    boolean stored,
    @Nullable ViewText newView,
    int depth) {
  static final Surroundings NONE = new Surroundings(Map.of(), null, false, null, 0);
  private static final int MAX_DEPTH = 100;

  Surroundings with(Map<String, CommonTable> nearer) {
    Map<String, CommonTable> tables =
        ImmutableMap.<String, CommonTable>builder()
            .putAll(commonTables)
            .putAll(nearer)
            .buildKeepingLast();
    return new Surroundings(tables, outer, stored, newView, depth);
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
    return new Surroundings(Map.of(), null, isView, null, depth + 1);
  }
}
