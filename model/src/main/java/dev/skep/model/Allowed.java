package dev.skep.model;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that a {@link Domain} leaves to one column: some ranges, and perhaps NULL.
 *
 * @param spans in ascending order, and apart from each other
 */
public record Allowed(List<Span> spans, boolean nulls) {
  public static final Allowed NULL = new Allowed(List.of(), true);
  public static final Allowed NOT_NULL = of(Range.all());

  /** One end of a span. */
  public record End(Point point, boolean included) {
    private BoundType type() {
      return included ? BoundType.CLOSED : BoundType.OPEN;
    }
  }

  /** A range as it is sent. It has no end on a side where it is unbounded. */
  public record Span(@Nullable End low, @Nullable End high) {
    private static Span of(Range<Point> range) {
      return new Span(
          range.hasLowerBound()
              ? new End(range.lowerEndpoint(), range.lowerBoundType() == BoundType.CLOSED)
              : null,
          range.hasUpperBound()
              ? new End(range.upperEndpoint(), range.upperBoundType() == BoundType.CLOSED)
              : null);
    }

    private Range<Point> range() {
      Range<Point> above = low == null ? Range.all() : Range.downTo(low.point, low.type());
      return high == null ? above : above.intersection(Range.upTo(high.point, high.type()));
    }

    private String show(String column, Type.Kind kind) {
      if (low != null && low.equals(high)) {
        return column + " = " + low.point.show(kind);
      }
      if (low == null && high == null) {
        return column + " IS NOT NULL";
      }
      return (low == null ? "" : low.point.show(kind) + (low.included ? " <= " : " < "))
          + column
          + (high == null ? "" : (high.included ? " <= " : " < ") + high.point.show(kind));
    }
  }

  public static Allowed of(Range<Point> range) {
    return of(ImmutableRangeSet.of(range), false);
  }

  private static Allowed of(RangeSet<Point> ranges, boolean nulls) {
    return new Allowed(ranges.asRanges().stream().map(Span::of).toList(), nulls);
  }

  /** The values that stand in this relation to the point; the operator is one of SQL's six. */
  public static Allowed comparing(String operator, Point point) {
    return switch (operator) {
      case "=", "==" -> of(Range.singleton(point));
      case "<>", "!=" -> of(Range.singleton(point)).others();
      case "<" -> of(Range.lessThan(point));
      case "<=" -> of(Range.atMost(point));
      case ">" -> of(Range.greaterThan(point));
      case ">=" -> of(Range.atLeast(point));
      default -> throw new SkepException(ErrorCode.UNSUPPORTED, "the operator " + operator);
    };
  }

  public static Allowed anyOf(List<Allowed> choices) {
    RangeSet<Point> union = TreeRangeSet.create();
    choices.forEach(choice -> union.addAll(choice.ranges()));
    return of(union, choices.stream().anyMatch(Allowed::nulls));
  }

  public Allowed and(Allowed other) {
    RangeSet<Point> both = ranges();
    both.removeAll(other.ranges().complement());
    return of(both, nulls && other.nulls);
  }

  /** All other values, without NULL. */
  public Allowed others() {
    return of(ranges().complement(), false);
  }

  /** A new set, for testing many points. */
  public RangeSet<Point> ranges() {
    return TreeRangeSet.create(spans.stream().map(Span::range).toList());
  }

  /** Whether any value from the least to the greatest, as statistics give them, is allowed. */
  public boolean overlaps(Point least, Point greatest) {
    return least.compareTo(greatest) > 0 || ranges().intersects(Range.closed(least, greatest));
  }

  /** As a condition on the column. */
  public String show(TableColumn column) {
    List<String> choices = new ArrayList<>();
    spans.forEach(span -> choices.add(span.show(column.name(), column.type().kind())));
    if (nulls) {
      choices.add(column.name() + " IS NULL");
    }
    return choices.isEmpty() ? "false" : String.join(" OR ", choices);
  }
}
