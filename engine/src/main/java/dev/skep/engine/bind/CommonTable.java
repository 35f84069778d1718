package dev.skep.engine.bind;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source that a statement may read several times: a CTE, or the FROM of a multi-insert. It is
 * bound afresh for each reading, unless that would repeat calls that somebody could count.
 */
final class CommonTable {
  private final Binder binder;
  private final String name;
  private final Supplier<Relation> definition;
  private final boolean readRepeatedly;
  private @Nullable Relation shared;
  private boolean beingBound;

  CommonTable(Binder binder, String name, Supplier<Relation> definition, boolean readRepeatedly) {
    this.binder = binder;
    this.name = name;
    this.definition = definition;
    this.readRepeatedly = readRepeatedly;
  }

  /** One reading, with columns of its own. */
  Relation read() {
    if (shared == null) {
      if (beingBound) {
        throw new SkepException(ErrorCode.SEMANTIC, "Recursive cte " + name + " detected");
      }
      beingBound = true;
      Relation relation = definition.get();
      beingBound = false;
      if (!readRepeatedly || Plans.isPure(relation.plan())) {
        return relation;
      }
      Plan values = binder.project(relation.plan(), relation.names());
      shared = new Relation(values, relation.names());
    }
    List<Column> columns =
        shared.plan().columns().stream().map(each -> binder.columns().create(each.type())).toList();
    return new Relation(new Plan.Shared(shared.plan(), columns), rebound(shared.names(), columns));
  }

  private static List<Named> rebound(List<Named> names, List<Column> columns) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> names.get(i).over(columns.get(i)))
        .toList();
  }
}
