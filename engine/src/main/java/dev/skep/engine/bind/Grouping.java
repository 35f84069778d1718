package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.children;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.skep.engine.builtin.AggregateRenderings;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.AggregateFunction.Arguments;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/**
 * The keys and aggregate calls of one query block. Expressions are bound over single rows first,
 * and then {@linkplain #lift lifted} over the groups.
 */
final class Grouping {
  private static final int MAX_CUBE_KEYS = 12;
  private static final int MAX_SET_KEYS = 63;

  private record Call(AggregateFunction function, Arguments arguments) {}

  private final Binder binder;
  private final ExpressionBinder rows;
  private final Plan input;
  private final Projection projection;
  private final Map<Expr, Column> keys = new LinkedHashMap<>();
  private final Map<String, Expr> spelledKeys = new HashMap<>();
  private final Map<Expr, Expr> lifted = new HashMap<>();
  private final Map<Expr, Expr> operands = new HashMap<>();
  private final Map<Call, Plan.AggregateCall> calls = new LinkedHashMap<>();
  private Plan.@Nullable GroupingSets sets;
  private boolean hasClause;

  Grouping(ExpressionBinder rows, Plan input) {
    this.rows = rows;
    this.input = input;
    binder = rows.binder();
    projection = new Projection(input, binder.columns());
  }

  /** Binds a GROUP BY clause of any form. */
  void groupBy(ASTNode clause, Function<ASTNode, Expr> bindKey) {
    hasClause = true;
    List<List<Column>> listed = new ArrayList<>();
    Set<Set<Column>> seen = new HashSet<>();
    for (ASTNode node : children(clause)) {
      if (node.getType() == HiveParser.TOK_GROUPING_SETS_EXPRESSION) {
        List<Column> set =
            children(node).stream().map(key -> key(bindKey.apply(key), key)).toList();
        // Unlike standard SQL, Hive answers a repeated set once.
        if (seen.add(Set.copyOf(set))) {
          listed.add(set);
        }
      } else {
        Expr key = bindKey.apply(node);
        spelledKeys.put(Syntax.spelling(node), key);
        addKey(key);
      }
    }
    List<Column> all = keyColumns();
    if (clause.getType() == HiveParser.TOK_ROLLUP_GROUPBY) {
      for (int count = all.size(); count >= 0; count--) {
        listed.add(all.subList(0, count));
      }
    } else if (clause.getType() == HiveParser.TOK_CUBE_GROUPBY) {
      requireAtMost(MAX_CUBE_KEYS, "CUBE");
      Sets.powerSet(ImmutableSet.copyOf(all)).forEach(set -> listed.add(List.copyOf(set)));
    }
    if (!listed.isEmpty()) {
      requireAtMost(MAX_SET_KEYS, "GROUPING SETS or ROLLUP");
      sets = new Plan.GroupingSets(listed, binder.columns().create(TypeInfoFactory.longTypeInfo));
    }
  }

  /** Groups by those of the values that single rows have. */
  void groupBy(List<Expr> values) {
    hasClause = true;
    values.stream().filter(value -> reads(Exprs.columns(value))).forEach(this::addKey);
  }

  private void addKey(Expr key) {
    Column column = keys.computeIfAbsent(key, projection::column);
    // A constant stays one: as an argument, the same number means something else.
    if (!(key instanceof Expr.Literal)) {
      lifted.put(key, new Expr.Ref(column));
    }
  }

  private void requireAtMost(int limit, String clause) {
    if (keys.size() > limit) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED, clause + " takes at most " + limit + " keys");
    }
  }

  private List<Column> keyColumns() {
    return keys.values().stream().distinct().toList();
  }

  private Column key(Expr value, ASTNode at) {
    Column column = keys.get(value);
    if (column == null) {
      throw Syntax.error(ErrorCode.NOT_IN_GROUP_BY, at, "Expression not in GROUP BY key");
    }
    return column;
  }

  Map<String, Expr> spelledKeys() {
    return spelledKeys;
  }

  boolean isKey(@Nullable Expr value) {
    return keys.containsKey(value);
  }

  boolean reads(Set<Column> columns) {
    return input.columns().containsAll(columns);
  }

  /** Whether the block groups at all. Known once all its expressions are bound. */
  boolean isActive() {
    return hasClause || !calls.isEmpty();
  }

  Expr bind(AggregateFunction function, ASTNode call) {
    if (AggregateRenderings.windowFunction(function.implementation()) != null
        && Syntax.find(call, HiveParser.TOK_WITHIN_GROUP) == null) {
      throw Syntax.invalid(call, "Missing over clause for function : " + function.name());
    }
    return Aggregates.call(
        binder, function, Aggregates.arguments(call, rows, false), call, this::add);
  }

  private Expr add(AggregateFunction function, Arguments given, TypeInfo type) {
    Plan.AggregateCall call =
        calls.computeIfAbsent(
            new Call(function, given),
            _ -> {
              List<Expr> values =
                  given.values().stream()
                      .map(value -> operands.computeIfAbsent(value, this::operand))
                      .toList();
              return new Plan.AggregateCall(
                  binder.columns().create(type), function, given.withValues(values));
            });
    return new Expr.Ref(call.column());
  }

  private Expr operand(Expr value) {
    Expr key = lifted.get(value);
    return key != null ? key : projection.operand(value);
  }

  /** The value of {@code grouping__id}. */
  Expr id() {
    return sets == null ? Literals.of(0L) : new Expr.Ref(sets.id());
  }

  /** The value of {@code grouping(...)}, whose class takes the id and the numbers of its bits. */
  Expr leftOut(ScalarFunction function, List<Expr> tested, ASTNode at) {
    List<Expr> arguments = new ArrayList<>(List.of(id()));
    for (Expr value : tested) {
      arguments.add(Literals.of(keyColumns().reversed().indexOf(key(value, at))));
    }
    return CallBinder.checking(at, function.name(), () -> binder.calls().call(function, arguments));
  }

  /** The same value, computed from the keys and the aggregates. */
  Expr lift(Expr value) {
    if (!isActive()) {
      return value;
    }
    Column key = keys.get(value);
    Expr result = key != null && sets != null ? new Expr.Ref(key) : Exprs.replace(value, lifted);
    for (Column column : Exprs.columns(result)) {
      if (input.columns().contains(column) && !keys.containsValue(column)) {
        throw new SkepException(
            ErrorCode.NOT_IN_GROUP_BY, "Expression not in GROUP BY key '" + nameOf(column) + "'");
      }
    }
    return result;
  }

  private String nameOf(Column column) {
    return rows.scope().names().stream()
        .filter(named -> Exprs.columns(named.value()).contains(column))
        .map(Named::name)
        .findFirst()
        .orElseThrow();
  }

  Plan build() {
    return isActive()
        ? new Plan.Aggregate(projection.build(), keyColumns(), sets, List.copyOf(calls.values()))
        : input;
  }
}
