package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;
import static dev.skep.engine.syntax.Syntax.find;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** Binds one query block, from WHERE to LIMIT. Hive's tree calls every block a TOK_INSERT. */
final class SelectBinder {
  private final Binder binder;
  private final Surroundings surroundings;
  private final ASTNode block;
  private final List<ASTNode> items;
  private final boolean distinct;

  SelectBinder(Binder binder, Surroundings surroundings, ASTNode block) {
    this.binder = binder;
    this.surroundings = surroundings;
    this.block = block;
    ASTNode select = child(block, 1);
    items = children(select);
    // Hints only tune.
    items.removeIf(node -> node.getType() != HiveParser.TOK_SELEXPR);
    distinct = select.getType() == HiveParser.TOK_SELECTDI;
  }

  Relation bind(Relation source, List<Expr> defaults) {
    ASTNode first = items.getFirst();
    if (ValuesBinder.isValues(first)) {
      return finish(new ValuesBinder(over(List.of())).bind(first, defaults));
    }
    // Each SELECT after a leading FROM may have a lateral view of its own.
    ASTNode view = find(block, HiveParser.TOK_LATERAL_VIEW, HiveParser.TOK_LATERAL_VIEW_OUTER);
    Relation from =
        view == null ? source : new FromBinder(binder, surroundings).lateralView(view, source);
    ExpressionBinder rows = over(from.names());
    Plan filtered = Plans.filter(from.plan(), conditions(HiveParser.TOK_WHERE, rows));
    Grouping grouping = new Grouping(rows, filtered);
    Windows windows = new Windows(rows, grouping, find(block, HiveParser.KW_WINDOW));
    bindGroupBy(grouping, rows);
    ExpressionBinder groups = rows.allowing(grouping, windows);

    if (child(first, 0).getType() == HiveParser.TOK_TRANSFORM) {
      List<Expr> values = groups.bindAll(children(child(child(first, 0), 0)));
      Plan input = binder.compute(groups(groups, List.of()).build(), lift(grouping, values));
      return finish(Transforms.bind(binder, child(first, 0), input));
    }
    TableCall call = items.size() == 1 ? TableCall.find(groups, first) : null;
    if (call != null) {
      Plan input = groups(groups, List.of()).build();
      TableCall lifted =
          new TableCall(call.function(), lift(grouping, call.arguments()), first, surroundings);
      return finish(lifted.generate(binder, input, List.of(), false));
    }
    return select(groups, grouping, from.plan() instanceof Plan.Scan);
  }

  private ExpressionBinder over(List<Named> names) {
    return ExpressionBinder.over(binder, surroundings, names);
  }

  private List<Expr> conditions(int clauseType, ExpressionBinder expressions) {
    ASTNode clause = find(block, clauseType);
    return clause == null ? List.of() : Exprs.conjuncts(expressions.condition(child(clause, 0)));
  }

  private static List<Expr> lift(Grouping grouping, List<Expr> values) {
    return values.stream().map(grouping::lift).toList();
  }

  private void bindGroupBy(Grouping grouping, ExpressionBinder rows) {
    ASTNode clause =
        find(
            block,
            HiveParser.TOK_GROUPBY,
            HiveParser.TOK_ROLLUP_GROUPBY,
            HiveParser.TOK_CUBE_GROUPBY,
            HiveParser.TOK_GROUPING_SETS);
    if (clause == null) {
      return;
    }
    boolean byPosition = allowsPositions(ConfVars.HIVE_GROUPBY_POSITION_ALIAS);
    grouping.groupBy(
        clause, key -> rows.bind(byPosition && isPosition(key) ? child(at(key, items), 0) : key));
  }

  private boolean allowsPositions(ConfVars setting) {
    return binder.isOn(setting)
        || binder.context().conf().getBoolean("hive.groupby.orderby.position.alias", false);
  }

  private static boolean isPosition(ASTNode node) {
    return node.getType() == HiveParser.Number
        && node.getText().chars().allMatch(Character::isDigit);
  }

  private static <T> T at(ASTNode position, List<T> list) {
    int index = Syntax.count(position);
    if (index < 1 || index > list.size()) {
      throw Syntax.invalid(
          position,
          "Position alias " + index + " does not exist: the select list has " + list.size());
    }
    return list.get(index - 1);
  }

  /** Binds HAVING and QUALIFY, which may use the select list's aliases. */
  private Groups groups(ExpressionBinder expressions, List<Named> selected) {
    Grouping grouping = Objects.requireNonNull(expressions.grouping());
    Windows windows = Objects.requireNonNull(expressions.windows());
    ExpressionBinder withAliases = expressions.withAliases(selected);
    List<Expr> having = conditions(HiveParser.TOK_HAVING, withAliases.allowing(grouping, null));
    List<Expr> qualify = conditions(HiveParser.TOK_QUALIFY, withAliases);
    if (find(block, HiveParser.TOK_HAVING) instanceof ASTNode clause && !grouping.isActive()) {
      throw Syntax.invalid(clause, "HAVING specified without GROUP BY");
    }

    return new Groups(grouping, having, windows, qualify);
  }

  /** All that lies between WHERE and the select list. */
  private record Groups(Grouping grouping, List<Expr> having, Windows windows, List<Expr> qualify) {
    /** Only once every expression of the block is bound. */
    Plan build() {
      Plan groups = Plans.filter(grouping.build(), lift(grouping, having));
      return Plans.filter(windows.build(groups), lift(grouping, qualify));
    }
  }

  private Relation select(ExpressionBinder expressions, Grouping grouping, boolean fromTable) {
    List<Named> selected = SelectList.bind(items, expressions, fromTable && !distinct);
    if (distinct && !grouping.isActive() && Syntax.has(block, HiveParser.TOK_HAVING)) {
      // The rows that DISTINCT merges are the groups of HAVING.
      grouping.groupBy(selected.stream().map(Named::value).toList());
    }
    Groups groups = groups(expressions, selected);
    List<Column> columns =
        selected.stream().map(each -> binder.columns().create(each.value().type())).toList();
    List<Named> outputs = new ArrayList<>();
    Map<Expr, Expr> computed = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      outputs.add(selected.get(i).over(columns.get(i)));
    }
    Order order = order(expressions.preferring(aliases(selected, outputs), Map.of()), outputs);

    Projection projection = new Projection(groups.build(), binder.columns());
    for (int i = 0; i < columns.size(); i++) {
      Expr value = grouping.lift(selected.get(i).value());
      projection.assign(columns.get(i), value);
      if (!(value instanceof Expr.Literal)) {
        computed.putIfAbsent(value, outputs.get(i).value());
      }
    }
    if (order != null) {
      order = order.map(value -> Exprs.replace(grouping.lift(value), computed));
    }
    return finish(projection.build(), outputs, columns, order);
  }

  /**
   * The bare names of the outputs. A value that is selected twice is not ambiguous, and an alias
   * hides a table's column of its name.
   */
  private static List<Named> aliases(List<Named> selected, List<Named> outputs) {
    Set<String> bare =
        selected.stream()
            .filter(each -> each.qualifier() == null)
            .map(Named::name)
            .collect(Collectors.toSet());
    Map<List<Object>, Named> aliases = new LinkedHashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      Named each = selected.get(i);
      if (each.qualifier() != null && bare.contains(each.name())) {
        continue;
      }
      aliases.putIfAbsent(
          List.of(each.name(), each.value()), new Named(null, each.name(), outputs.get(i).value()));
    }
    return List.copyOf(aliases.values());
  }

  /** The rest of a block whose order can only use its outputs. */
  private Relation finish(Relation result) {
    Order order = order(over(result.names()), result.names());
    return finish(result.plan(), result.names(), result.plan().columns(), order);
  }

  private Relation finish(
      Plan selected, List<Named> outputs, List<Column> columns, @Nullable Order order) {
    Plan plan = distinct ? new Plan.Aggregate(selected, columns, null, List.of()) : selected;
    if (order != null) {
      for (Expr value : order.values()) {
        for (Column column : Exprs.columns(value)) {
          if (distinct && !columns.contains(column) && selected.columns().contains(column)) {
            throw Syntax.error(
                ErrorCode.INVALID_TABLE_OR_COLUMN,
                block,
                "Invalid table alias or column reference: SELECT DISTINCT can only be ordered by"
                    + " what it selects");
          }
        }
      }
      Projection projection = new Projection(plan, binder.columns());
      Order operands = order.map(projection::operand);
      List<Column> distribution =
          operands.distribution().stream().flatMap(key -> Exprs.columns(key).stream()).toList();
      plan = new Plan.Sort(projection.build(), operands.keys(), distribution);
    }
    ASTNode limit = find(block, HiveParser.TOK_LIMIT);
    if (limit != null) {
      int offset = limit.getChildCount() == 2 ? Syntax.count(child(limit, 0)) : 0;
      plan = new Plan.Limit(plan, offset, Syntax.count(children(limit).getLast()));
    }
    return new Relation(Plans.select(plan, columns), outputs);
  }

  /** The keys to sort by, and those of DISTRIBUTE BY. */
  private record Order(List<SortKey> keys, List<Expr> distribution) {
    List<Expr> values() {
      return Stream.concat(keys.stream().map(SortKey::value), distribution.stream()).toList();
    }

    /** A value that is both sorted and distributed by is computed once. */
    Order map(UnaryOperator<Expr> change) {
      Map<Expr, Expr> changed = new HashMap<>();
      values().forEach(value -> changed.computeIfAbsent(value, change));
      return new Order(
          keys.stream().map(key -> key.on(Exprs.replace(key.value(), changed))).toList(),
          distribution.stream().map(value -> Exprs.replace(value, changed)).toList());
    }
  }

  /** Null if the rows may come in any order. Without DISTRIBUTE BY, all count as one reducer's. */
  private @Nullable Order order(ExpressionBinder expressions, List<Named> outputs) {
    ASTNode cluster = find(block, HiveParser.TOK_CLUSTERBY);
    ASTNode distribute = find(block, HiveParser.TOK_DISTRIBUTEBY);
    ASTNode sort = find(block, HiveParser.TOK_ORDERBY, HiveParser.TOK_SORTBY);
    if (cluster != null) {
      if (sort != null || distribute != null) {
        throw Syntax.invalid(cluster, "CLUSTER BY cannot stand with ORDER, SORT or DISTRIBUTE BY");
      }
      // NULLs come first, whatever hive.default.nulls.last says.
      List<Expr> values = expressions.bindAll(children(cluster));
      return new Order(
          values.stream().map(value -> new SortKey(value, false, true)).toList(), values);
    }
    List<Expr> distribution =
        distribute == null ? List.of() : expressions.bindAll(children(distribute));
    if (sort == null) {
      return distribute == null ? null : new Order(List.of(), distribution);
    }
    List<SortKey> keys = new ArrayList<>();
    for (ASTNode term : children(sort)) {
      ASTNode key = ExpressionBinder.sorted(term);
      boolean byPosition = isPosition(key) && allowsPositions(ConfVars.HIVE_ORDERBY_POSITION_ALIAS);
      keys.add(
          ExpressionBinder.sortKey(
              term, byPosition ? at(key, outputs).value() : expressions.bind(key)));
    }
    return new Order(keys, sort.getType() == HiveParser.TOK_SORTBY ? distribution : List.of());
  }
}
