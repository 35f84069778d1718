package dev.skep.engine.bind;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a query inherits from the text around it.
 *
 * @param outer the clause whose names and aggregates a correlated subquery may use
 * @param stored whether this is a view's text, which sees nothing temporary
 * @param newView collects the qualified names while a view is being defined
 * @param depth how many views and macros have been unfolded to get here
 * @param functions the functions in SQL that have been unfolded to get here
 * @param database that of the permanent function whose body this is
 * @param view the id of the view whose text this is, with whose owner's rights it reads
 */
record Surroundings(
    Function<String, @Nullable CommonTable> commonTables,
    @Nullable ExpressionBinder outer,
    boolean stored,
    @Nullable ViewText newView,
    int depth,
    List<String> functions,
    @Nullable String database,
    @Nullable String view) {
  static final Surroundings NONE =
      new Surroundings(_ -> null, null, false, null, 0, List.of(), null, null);
  private static final int MAX_DEPTH = 100;

  Surroundings with(Function<String, @Nullable CommonTable> nearer) {
    return new Surroundings(
        name -> nearer.apply(name) instanceof CommonTable table ? table : commonTables.apply(name),
        outer,
        stored,
        newView,
        depth,
        functions,
        database,
        view);
  }

  Surroundings within(ExpressionBinder clause) {
    return new Surroundings(
        commonTables, clause, stored, newView, depth, functions, database, view);
  }

  /** The surroundings of the text of a view or macro that is used here. */
  Surroundings unfolding(String what, boolean isView) {
    if (depth == MAX_DEPTH) {
      throw new SkepException(
          ErrorCode.SEMANTIC,
          what + " is recursive, or lies over " + MAX_DEPTH + " views and macros deep");
    }
    return new Surroundings(_ -> null, null, isView, null, depth + 1, functions, null, null);
  }

  Surroundings inView(String id) {
    return new Surroundings(commonTables, outer, stored, newView, depth, functions, database, id);
  }

  /**
   * @param home null for a temporary function, which sees what its caller's connection sees
   */
  Surroundings inFunction(String name, @Nullable String home) {
    List<String> path = Stream.concat(functions.stream(), Stream.of(name)).toList();
    return new Surroundings(
        _ -> null,
        null,
        home != null,
        null,
        unfolding("The function " + name, false).depth,
        path,
        home,
        null);
  }
}
