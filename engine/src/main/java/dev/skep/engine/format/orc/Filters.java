package dev.skep.engine.format.orc;

import com.google.common.base.CharMatcher;
import dev.skep.model.Allowed;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Turns a domain into ORC's search argument, leaving out whatever ORC would compare otherwise. */
final class Filters {
  /** ORC tests each span by itself, so more than these are taken as one. */
  private static final int MAX_SPANS = 64;

  /** Statistics are in the writer's zone, which shifts them around a change of its clocks. */
  private static final long SLACK_MILLIS = Duration.ofHours(2).toMillis();

  private static final long GREGORIAN_START = LocalDate.of(1582, 10, 15).toEpochDay();

  private final SearchArgument.Builder builder = SearchArgumentFactory.newBuilder().startAnd();
  private boolean any;

  /** Null if it would rule nothing out. */
  @Nullable SearchArgument build() {
    return any ? builder.end().build() : null;
  }

  void add(String name, TypeDescription stored, TypeDescription declared, Allowed allowed) {
    PredicateLeaf.Type type = leafType(stored);
    boolean widened =
        type == PredicateLeaf.Type.LONG
            && leafType(declared) == type
            && stored.getCategory().compareTo(declared.getCategory()) < 0;
    if (type == null || !(widened || stored.toString().equals(declared.toString()))) {
      return;
    }
    List<Allowed.Span> spans = allowed.spans();
    if (spans.size() > MAX_SPANS) {
      spans = List.of(new Allowed.Span(spans.getFirst().low(), spans.getLast().high()));
    }
    any = true;
    builder.startOr();
    // Also where nothing is allowed, since ORC refuses an empty OR.
    if (allowed.nulls() || spans.isEmpty()) {
      builder.isNull(name, type);
    }
    for (Allowed.Span span : spans) {
      Object low = bound(type, span.low(), -1);
      Object high = bound(type, span.high(), 1);
      if (low != null && high != null) {
        // Only an equality consults bloom filters.
        if (low.equals(high)
            && (type == PredicateLeaf.Type.LONG || type == PredicateLeaf.Type.STRING)) {
          builder.equals(name, type, low);
        } else {
          builder.between(name, type, low, high);
        }
      } else if (high != null) {
        builder.lessThanEquals(name, type, high);
      } else if (low != null) {
        builder.startNot().lessThan(name, type, low).end();
      } else {
        builder.literal(SearchArgument.TruthValue.YES_NO_NULL);
      }
    }
    builder.end();
  }

  private static PredicateLeaf.@Nullable Type leafType(TypeDescription type) {
    return switch (type.getCategory()) {
      case BYTE, SHORT, INT, LONG -> PredicateLeaf.Type.LONG;
      case FLOAT, DOUBLE -> PredicateLeaf.Type.FLOAT;
      case DECIMAL -> PredicateLeaf.Type.DECIMAL;
      case STRING -> PredicateLeaf.Type.STRING;
      case DATE -> PredicateLeaf.Type.DATE;
      case TIMESTAMP -> PredicateLeaf.Type.TIMESTAMP;
      default -> null;
    };
  }

  /**
   * A value at the end or just outside it, on the side of -1 or 1; null if there is no safe one.
   */
  private static @Nullable Object bound(
      PredicateLeaf.Type type, Allowed.@Nullable End end, int side) {
    if (end == null) {
      return null;
    }
    BigDecimal number = end.point().number();
    if (number == null) {
      // ORC compares strings as UTF-16, and writers order them as UTF-8.
      return type == PredicateLeaf.Type.STRING
              && CharMatcher.ascii().matchesAllOf(end.point().text())
          ? end.point().text()
          : null;
    }
    return switch (type) {
      case LONG -> number.longValue();
      // ORC tells 0.0 from -0.0.
      case FLOAT -> Math.nextAfter(number.doubleValue(), side * Double.POSITIVE_INFINITY);
      case DECIMAL -> new HiveDecimalWritable(HiveDecimal.create(number));
      case DATE ->
          number.longValue() < GREGORIAN_START
              ? null
              : java.sql.Date.valueOf(LocalDate.ofEpochDay(number.longValue()));
      case TIMESTAMP ->
          number.signum() < 0
              ? null
              : new Timestamp(number.movePointLeft(6).longValue() + side * SLACK_MILLIS);
      default -> null;
    };
  }
}
