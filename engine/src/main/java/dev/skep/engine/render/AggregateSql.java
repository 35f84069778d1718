package dev.skep.engine.render;

import dev.skep.engine.builtin.AggregateRenderings;
import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.physical.CallPlacement;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Plan.Frame;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.plan.Plan.WindowCall;
import dev.skep.engine.plan.Types;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes aggregate calls, windows and orders in DuckDB's SQL. */
final class AggregateSql {
  private final Execution execution;
  private final CallPlacement placement;
  private final ExpressionSql expressions;

  AggregateSql(Execution execution, CallPlacement placement, ExpressionSql expressions) {
    this.execution = execution;
    this.placement = placement;
    this.expressions = expressions;
  }

  /** The order, if there is one, applies to a Java aggregate's rows. */
  String call(AggregateCall call, String order, String over) {
    List<String> arguments = expressions.all(call.arguments().values());
    String sql = placement.aggregate(call, arguments, over);
    if (sql != null) {
      return sql;
    }
    String within = call.arguments().distinct() ? "" : order;
    return execution.aggregate(
            call.function(), call.arguments(), call.column().type(), arguments, within)
        + over;
  }

  static String groupBy(Plan.Aggregate aggregate) {
    Plan.GroupingSets sets = aggregate.sets();
    if (sets == null) {
      return " GROUP BY " + (aggregate.keys().isEmpty() ? "()" : PlanSql.names(aggregate.keys()));
    }
    return sets.sets().stream()
        .map(set -> "(" + PlanSql.names(set) + ")")
        .collect(Collectors.joining(", ", " GROUP BY GROUPING SETS (", ")"));
  }

  /** A key that is in no set is always NULL, and its bit always set. */
  static List<String> keys(Plan.Aggregate aggregate) {
    Plan.GroupingSets sets = aggregate.sets();
    List<String> items = new ArrayList<>();
    String id = "CAST(0 AS BIGINT)";
    for (Column key : aggregate.keys()) {
      boolean used = sets == null || sets.sets().stream().anyMatch(set -> set.contains(key));
      items.add(
          used
              ? key.sqlName()
              : "CAST(NULL AS " + DuckTypes.sql(key.type()) + ") AS " + key.sqlName());
      id = "(" + id + " * 2 + " + (used ? "GROUPING(" + key.sqlName() + ")" : "1") + ")";
    }
    if (sets != null) {
      items.add(id + " AS " + sets.id().sqlName());
    }
    return items;
  }

  String windowItem(WindowCall window) {
    return window(window) + " AS " + window.call().column().sqlName();
  }

  private String window(WindowCall window) {
    AggregateCall call = window.call();
    String over = over(window);
    String function = AggregateRenderings.windowFunction(call.function().implementation());
    if (function == null) {
      return call(call, "", over);
    }
    return "CAST(%s(%s%s)%s AS %s)"
        .formatted(
            function,
            String.join(", ", expressions.all(call.arguments().values())),
            window.ignoreNulls() ? " IGNORE NULLS" : "",
            over,
            DuckTypes.sql(call.column().type()));
  }

  String over(WindowCall window) {
    return " OVER (" + specification(window) + ")";
  }

  private String specification(WindowCall window) {
    List<Expr> partitionBy =
        window.partitionBy().stream().filter(Expr.Ref.class::isInstance).toList();
    String partition =
        partitionBy.isEmpty()
            ? ""
            : "PARTITION BY " + String.join(", ", expressions.all(partitionBy));
    Frame frame = window.frame();
    if (frame.rows() || !frame.hasDistance()) {
      return partition + orderBy(window.orderBy()) + frame(frame, BigInteger.ONE);
    }
    List<SortKey> order = window.orderBy();
    if (!order.isEmpty()
        && order.getFirst().value() instanceof Expr.Ref key
        && position(key) instanceof String position) {
      // Hive measures the distance between timestamps in seconds.
      boolean inNanos = Types.category(key.type()).name().startsWith("TIMESTAMP");
      BigInteger unit = BigInteger.valueOf(inNanos ? TimeUnit.SECONDS.toNanos(1) : 1);
      return partition + " ORDER BY " + position + direction(order.getFirst()) + frame(frame, unit);
    }
    // Other values that differ at all are farther apart than any distance.

    Frame peers =
        new Frame(
            false,
            frame.start() == Frame.FIRST ? Frame.FIRST : 0,
            frame.end() == Frame.LAST ? Frame.LAST : 0);
    String excluded = frame.start() > 0 || frame.end() < 0 ? " EXCLUDE GROUP" : "";
    return partition + orderBy(order) + frame(peers, BigInteger.ONE) + excluded;
  }

  /** The key as a number that a distance can be added to without overflow. */
  private static @Nullable String position(Expr.Ref key) {
    String name = key.column().sqlName();
    return switch (Types.category(key.type())) {
      case BYTE, SHORT, INT -> "CAST(" + name + " AS BIGINT)";
      case LONG, TIMESTAMP, TIMESTAMPLOCALTZ -> "CAST(" + name + " AS HUGEINT)";
      case FLOAT, DOUBLE -> "CAST(" + name + " AS DOUBLE)";
      case DECIMAL -> name;
      case DATE -> "(" + name + " - DATE '1970-01-01')";
      default -> null;
    };
  }

  private static String frame(Frame frame, BigInteger unit) {
    return (frame.rows() ? " ROWS" : " RANGE")
        + " BETWEEN "
        + boundary(frame.start(), unit)
        + " AND "
        + boundary(frame.end(), unit);
  }

  private static String boundary(long offset, BigInteger unit) {
    if (offset == 0) {
      return "CURRENT ROW";
    }
    boolean unbounded = offset == Frame.FIRST || offset == Frame.LAST;
    return (unbounded ? "UNBOUNDED" : BigInteger.valueOf(offset).abs().multiply(unit).toString())
        + (offset < 0 ? " PRECEDING" : " FOLLOWING");
  }

  /** An ORDER BY clause, or nothing if no key varies. */
  static String orderBy(List<SortKey> keys) {
    StringJoiner terms = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (SortKey key : keys) {
      if (key.value() instanceof Expr.Ref ref) {
        terms.add(ref.column().sqlName() + direction(key));
      }
    }
    return terms.toString();
  }

  static String direction(SortKey key) {
    return (key.descending() ? " DESC" : " ASC")
        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }
}
