package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;

import com.google.common.base.Splitter;
import dev.skep.engine.builtin.PathMatches;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Function;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Binds a partitioned table function in FROM: {@code matchpath}, or {@code noop} and its kin. */
final class PartitionedCall {
  private final Binder binder;
  private final Surroundings surroundings;
  private final ASTNode node;
  private final boolean matches;
  private final @Nullable String alias;
  private final Relation source;
  private final ExpressionBinder rows;
  private final List<Expr> partitionBy = new ArrayList<>();
  private final List<SortKey> order = new ArrayList<>();
  private final List<ASTNode> arguments;

  PartitionedCall(Binder binder, Surroundings surroundings, ASTNode node) {
    this.binder = binder;
    this.surroundings = surroundings;
    this.node = node;
    String name = Names.identifier(child(node, 0));
    matches = name.equals("matchpath");
    if (!matches && !name.matches("noop(withmap)?(streaming)?")) {
      throw Syntax.unsupported("the partitioned table function " + name);
    }
    alias =
        child(node, 1).getType() == HiveParser.Identifier ? Names.identifier(child(node, 1)) : null;
    arguments = Syntax.childrenFrom(node, alias == null ? 1 : 2);
    source = new FromBinder(binder, surroundings).bind(arguments.removeFirst());
    rows = ExpressionBinder.over(binder, surroundings, source.names());
    if (Syntax.has(node, HiveParser.TOK_PARTITIONINGSPEC)) {
      for (ASTNode clause : children(arguments.removeFirst())) {
        if (clause.getType() == HiveParser.TOK_ORDERBY
            || clause.getType() == HiveParser.TOK_SORTBY) {
          order.addAll(rows.sortKeys(clause));
        } else {
          partitionBy.addAll(rows.bindAll(children(clause)));
          order.addAll(rows.ascending(partitionBy));
        }
      }
    }
  }

  Relation bind() {
    var projection = new Projection(source.plan(), binder.columns());
    if (matches) {
      return matchPath(projection);
    }
    Plan sorted = sorted(projection);
    return alias == null
        ? new Relation(sorted, source.names())
        : result(sorted, rows.scope().star(null));
  }

  private Plan sorted(Projection projection) {
    List<SortKey> keys =
        order.stream().map(key -> key.on(projection.operand(key.value()))).toList();
    return new Plan.Sort(projection.build(), keys, List.of());
  }

  private Relation result(Plan plan, List<Named> items) {
    return Relation.of(
        binder.project(plan, items), alias, items.stream().map(Named::name).toList());
  }

  /** Collects each partition's rows in their order, and has {@link PathMatches} go through them. */
  private Relation matchPath(Projection projection) {
    if (arguments.size() < 4 || arguments.size() % 2 != 0) {
      throw usage();
    }
    Map<String, Expr> symbols = new HashMap<>();
    for (int i = 1; i + 1 < arguments.size(); i += 2) {
      symbols.put(
          text(arguments.get(i)).toLowerCase(Locale.ROOT), rows.condition(arguments.get(i + 1)));
    }
    var steps = new StringBuilder();
    List<Expr> fits = new ArrayList<>();
    for (String step : Splitter.on('.').trimResults().split(text(arguments.getFirst()))) {
      String symbol = step.replaceFirst("[*+]$", "");
      Expr condition = symbols.get(symbol.toLowerCase(Locale.ROOT));
      if (condition == null) {
        throw Syntax.invalid(
            arguments.getFirst(),
            "the pattern of matchpath has the unknown symbol '" + symbol + "'");
      }
      steps.append(symbol.equals(step) ? "1" : step.substring(symbol.length()));
      fits.add(
          binder.operators().apply("if", List.of(condition, Literals.of("y"), Literals.of("n"))));
    }
    List<Named> columns = rows.scope().star(null);
    List<Expr> fields = new ArrayList<>();
    columns.forEach(each -> fields.addAll(List.of(Literals.of(each.name()), each.value())));
    List<Plan.AggregateCall> lists =
        List.of(
            collect(projection.operand(binder.calls().builtin("named_struct", fields))),
            collect(projection.operand(binder.calls().builtin("concat", fits))));
    List<Column> keys = partitionBy.stream().map(projection::column).distinct().toList();
    Plan partitions = new Plan.Aggregate(sorted(projection), keys, null, lists);
    List<Expr> operands = new ArrayList<>(List.of(Literals.of(steps.toString())));
    lists.forEach(list -> operands.add(new Expr.Ref(list.column())));
    Function function = binder.functions().internal("matchpath", PathMatches.class);
    // The name's node has no aliases below it.
    return select(
        new TableCall(function, operands, child(node, 0), surroundings)
            .generate(binder, partitions, List.of(), false),
        columns);
  }

  private Plan.AggregateCall collect(Expr value) {
    var function = (AggregateFunction) binder.functions().builtin("collect_list");
    var each = new AggregateFunction.Arguments(List.of(value), false, false, false);
    return new Plan.AggregateCall(
        binder.columns().create(function.resultType(each)), function, each);
  }

  /** The last argument is a select list over a path's first row and {@code tpath}. */
  private Relation select(Relation paths, List<Named> columns) {
    List<Named> names = new ArrayList<>();
    for (Named column : columns) {
      Expr field =
          new Expr.Field(paths.names().getFirst().value(), names.size(), column.value().type());
      names.add(new Named(column.qualifier(), column.name(), field));
    }
    names.add(paths.names().getLast());
    // A view's text cannot be rewritten within a string.
    Surroundings within =
        surroundings.newView() == null ? surroundings : surroundings.unfolding("matchpath", true);
    ExpressionBinder values = ExpressionBinder.over(binder, within, names);
    String list = text(arguments.getLast()).replaceFirst("(?i)^\\s*select\\s", "");
    ASTNode query = Syntax.parse("SELECT " + list, binder.context().conf()).tree();
    ASTNode block = child(query, 0);
    if (query.getChildCount() != 1
        || block.getChildCount() != 2
        || child(block, 1).getType() != HiveParser.TOK_SELECT) {
      throw usage();
    }
    List<Named> items = new ArrayList<>();
    for (ASTNode item : children(child(block, 1))) {
      ASTNode value = child(item, 0);
      boolean isName =
          value.getType() == HiveParser.TOK_TABLE_OR_COL || value.getType() == HiveParser.DOT;
      String name =
          item.getChildCount() > 1
              ? Names.identifier(child(item, 1))
              : isName ? Names.identifier(children(value).getLast()) : "npath_col_" + items.size();
      items.add(new Named(null, name, values.bind(value)));
    }
    return result(paths.plan(), items);
  }

  private String text(ASTNode argument) {
    if (rows.bind(argument) instanceof Expr.Literal(var _, Text value)) {
      return value.toString();
    }
    throw usage();
  }

  private SkepException usage() {
    return Syntax.invalid(
        node,
        "matchpath takes a pattern, then each symbol's name and condition, and then a select list; all but the conditions as strings");
  }
}
