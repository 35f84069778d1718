package dev.skep.engine.bind;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression may use. Those of the parent count where these have no match.
 *
 * @param spelled values that go by their whole {@linkplain Syntax#spelling spelling}, whatever the
 *     names in it mean here
 */
record Scope(List<Named> names, Map<String, Expr> spelled, @Nullable Scope parent) {
  @Nullable Expr findSpelled(ASTNode node) {
    return spelled.isEmpty() ? null : spelled.get(Syntax.spelling(node));
  }

  /** Of several values with the name, the one that is a key of the grouping counts. */
  @Nullable Expr find(
      @Nullable String qualifier, String name, ASTNode at, @Nullable Grouping grouping) {
    Set<Expr> found = new HashSet<>();
    for (Named candidate : names) {
      if (candidate.answersTo(qualifier, name)) {
        found.add(candidate.value());
      }
    }
    if (found.isEmpty()) {
      return parent == null ? null : parent.find(qualifier, name, at, grouping);
    }
    if (found.size() > 1 && grouping != null) {
      found.removeIf(value -> !grouping.isKey(value));
    }
    if (found.size() != 1) {
      throw Syntax.error(ErrorCode.AMBIGUOUS_COLUMN, at, "Ambiguous column reference " + name);
    }
    return found.iterator().next();
  }

  /** Whether the nearest meaning of the name before a dot is a table, not a struct. */
  boolean isTable(String name) {
    if (names.stream().anyMatch(each -> name.equals(each.qualifier()))) {
      return true;
    }
    return parent != null
        && names.stream().noneMatch(each -> each.answersTo(null, name))
        && parent.isTable(name);
  }

  /** What {@code *} or {@code qualifier.*} stands for. */
  List<Named> star(@Nullable String qualifier) {
    return names.stream()
        .filter(
            each -> each.reach() != Named.Reach.VIRTUAL && each.answersTo(qualifier, each.name()))
        .toList();
  }

  String possibleNames() {
    return star(null).stream().map(Named::name).distinct().collect(Collectors.joining(", "));
  }
}
