package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;
import static dev.skep.engine.syntax.Syntax.find;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.Join.Kind;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** Binds a FROM clause: subqueries, joins and lateral views. */
final class FromBinder {
  private final Binder binder;
  private final Surroundings surroundings;

  FromBinder(Binder binder, Surroundings surroundings) {
    this.binder = binder;
    this.surroundings = surroundings;
  }

  Relation bind(ASTNode node) {
    return switch (node.getType()) {
      case HiveParser.TOK_TABREF -> new TableBinder(binder, surroundings).bind(node);
      case HiveParser.TOK_SUBQUERY ->
          new QueryBinder(binder, surroundings)
              .query(child(node, 0))
              .as(Names.identifier(child(node, 1)));
      case HiveParser.TOK_LATERAL_VIEW, HiveParser.TOK_LATERAL_VIEW_OUTER ->
          lateralView(node, bind(child(node, 1)));
      case HiveParser.TOK_JOIN, HiveParser.TOK_CROSSJOIN -> join(node, Kind.INNER);
      case HiveParser.TOK_LEFTOUTERJOIN -> join(node, Kind.LEFT);
      case HiveParser.TOK_RIGHTOUTERJOIN -> join(node, Kind.RIGHT);
      case HiveParser.TOK_FULLOUTERJOIN -> join(node, Kind.FULL);
      case HiveParser.TOK_LEFTSEMIJOIN -> join(node, Kind.SEMI);
      case HiveParser.TOK_LEFTANTISEMIJOIN -> join(node, Kind.ANTI);
      case HiveParser.TOK_UNIQUEJOIN -> new UniqueJoin(binder, surroundings).bind(node);
      case HiveParser.TOK_PTBLFUNCTION -> new PartitionedCall(binder, surroundings, node).bind();
      default -> throw Syntax.unsupported(node.getText() + " in FROM");
    };
  }

  Relation lateralView(ASTNode node, Relation source) {
    boolean outer = node.getType() == HiveParser.TOK_LATERAL_VIEW_OUTER;
    ASTNode item = child(child(node, 0), 0);
    ExpressionBinder rows = ExpressionBinder.over(binder, surroundings, source.names());
    TableCall call = TableCall.find(rows, item);
    if (call == null) {
      throw Syntax.invalid(item, "LATERAL VIEW needs a table function (a UDTF), such as explode");
    }
    Relation generated = call.generate(binder, source.plan(), source.plan().columns(), outer);
    // Lateral views may share an alias.
    return new Relation(
        generated.plan(),
        Stream.concat(source.names().stream(), generated.names().stream()).toList());
  }

  private Relation join(ASTNode node, Kind kind) {
    Relation left = bind(child(node, 0));
    Relation right = bind(child(node, 1));
    List<Named> names = together(left.names(), right.names(), child(node, 1));
    List<Expr> conditions = new ArrayList<>();
    ASTNode using = find(node, HiveParser.TOK_TABCOLNAME);
    if (using != null) {
      for (ASTNode key : children(using).reversed()) {
        Named leftKey = key(left, key);
        Named rightKey = key(right, key);
        List<Expr> sides = List.of(leftKey.value(), rightKey.value());
        conditions.add(
            CallBinder.checking(
                key,
                "=",
                () -> binder.operators().comparisons().equal(leftKey.value(), rightKey.value())));
        Expr merged =
            switch (kind) {
              case INNER, LEFT, SEMI, ANTI -> leftKey.value();
              case RIGHT -> rightKey.value();
              case FULL -> binder.operators().apply("coalesce", sides);
            };
        names.removeIf(
            each -> each.reach() == Named.Reach.BARE && each.name().equals(leftKey.name()));
        names.replaceAll(
            each ->
                each.name().equals(leftKey.name())
                    ? new Named(each.qualifier(), each.name(), each.value(), Named.Reach.QUALIFIED)
                    : each);
        names.addFirst(new Named(leftKey.qualifier(), leftKey.name(), merged, Named.Reach.BARE));
      }
    } else if (node.getChildCount() > 2) {
      ExpressionBinder pairs = ExpressionBinder.over(binder, surroundings, names);
      conditions.addAll(Exprs.conjuncts(pairs.condition(child(node, 2))));
    }
    Plan plan = new Plan.Join(kind, left.plan(), right.plan(), conditions);
    return new Relation(plan, kind.hasRightColumns() ? names : left.names());
  }

  private static Named key(Relation side, ASTNode identifier) {
    String name = Names.identifier(identifier);
    return side.names().stream()
        .filter(each -> each.answersTo(null, name))
        .findFirst()
        .orElseThrow(
            () ->
                Syntax.invalid(identifier, "column '" + name + "' of USING is not on both sides"));
  }

  static List<Named> together(List<Named> left, List<Named> right, ASTNode at) {
    Set<String> aliases = new HashSet<>();
    left.forEach(each -> aliases.add(String.valueOf(each.qualifier())));
    for (Named each : right) {
      if (aliases.contains(String.valueOf(each.qualifier()))) {
        throw Syntax.invalid(at, "Ambiguous table alias '" + each.qualifier() + "'");
      }
    }
    List<Named> all = new ArrayList<>(left);
    all.addAll(right);
    return all;
  }
}
