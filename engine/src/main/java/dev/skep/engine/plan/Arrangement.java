package dev.skep.engine.plan;

/**
 * How a plan's rows are distributed and ordered, because the query asked for it. Code that may keep
 * state relies on this, as it does on what a reducer of Hive's is given.
 *
 * @param sorted whether the rows of each stream have an order
 */
public record Arrangement(Distribution distribution, boolean sorted) {
  public static final Arrangement NONE = new Arrangement(Distribution.ANY, false);

  /** Which rows belong in one stream. */
  public enum Distribution {
    ANY,
    /** Those of a DISTRIBUTE BY key. Each operator since then can run once for each stream. */
    BY_KEY,
    ONE_STREAM
  }

  public static Arrangement of(Plan plan) {
    return switch (plan) {
      case Plan.Sort sort ->
          new Arrangement(
              sort.distribution().isEmpty() ? Distribution.ONE_STREAM : Distribution.BY_KEY,
              !sort.keys().isEmpty());
      case Plan.SetOperation union when union.kind() == Plan.SetOperation.Kind.UNION_ALL ->
          union.inputs().stream().map(Arrangement::of).reduce(NONE, Arrangement::followedBy);
      case Plan.Scan _,
          Plan.Values _,
          Plan.Join _,
          Plan.SetOperation _,
          Plan.Aggregate _,
          Plan.Window _ ->
          NONE;
      case Plan.Shared _, Plan.Limit _, Plan.Lanes _ ->
          of(plan.inputs().getFirst()).followedBy(NONE);
      case Plan.Unary unary ->
          Plans.expressions(unary).stream()
                  .anyMatch(each -> Exprs.isStateful(each) || Exprs.hasSubquery(each))
              ? of(unary.input()).followedBy(NONE)
              : of(unary.input());
    };
  }

  public boolean matters() {
    return distribution != Distribution.ANY;
  }

  private Arrangement followedBy(Arrangement other) {
    return matters() || other.matters()
        ? new Arrangement(Distribution.ONE_STREAM, sorted || other.sorted)
        : NONE;
  }
}
