package dev.skep.engine.bind;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * Binds a UNIQUEJOIN, as a full join of its tables on their keys. It keeps the keys that a table
 * marked PRESERVE has, or that all tables have.
 */
record UniqueJoin(Binder binder, Surroundings surroundings) {
  /**
   * @param present TRUE, or NULL where the table has no row with the key
   */
  private record Side(Relation rows, List<Expr> keys, Expr present, boolean preserved) {}

  Relation bind(ASTNode node) {
    List<Side> sides = new ArrayList<>();
    for (ASTNode part : Syntax.children(node)) {
      if (part.getType() == HiveParser.TOK_EXPLIST) {
        sides.add(side(node, part));
        if (sides.getLast().keys().size() != sides.getFirst().keys().size()) {
          throw Syntax.invalid(part, "every table of a UNIQUEJOIN needs the same number of keys");
        }
      }
    }
    return CallBinder.checking(node, "uniquejoin", () -> join(sides, node));
  }

  private Side side(ASTNode join, ASTNode keyList) {
    int table = keyList.getChildIndex() - 1;
    Relation rows = new FromBinder(binder, surroundings).bind(Syntax.child(join, table));
    Projection projection = new Projection(rows.plan(), binder.columns());
    List<Expr> keys =
        projection.operands(
            ExpressionBinder.over(binder, surroundings, rows.names())
                .bindAll(Syntax.children(keyList)));
    Column present = projection.column(Literals.of(true));
    return new Side(
        new Relation(projection.build(), rows.names()),
        keys,
        new Expr.Ref(present),
        table > 0 && join.getChild(table - 1).getType() == HiveParser.KW_PRESERVE);
  }

  private Relation join(List<Side> sides, ASTNode at) {
    Operators operators = binder.operators();
    Plan plan = sides.getFirst().rows().plan();
    List<Named> names = sides.getFirst().rows().names();
    List<Expr> keys = new ArrayList<>(sides.getFirst().keys());
    for (Side side : sides.subList(1, sides.size())) {
      List<Expr> conditions = new ArrayList<>();
      for (int i = 0; i < keys.size(); i++) {
        List<Expr> pair = List.of(keys.get(i), side.keys().get(i));
        conditions.add(operators.comparisons().equal(pair.getFirst(), pair.getLast()));
        keys.set(i, operators.apply("coalesce", pair));
      }
      plan = new Plan.Join(Plan.Join.Kind.FULL, plan, side.rows().plan(), conditions);
      names = FromBinder.together(names, side.rows().names(), at);
    }
    Expr kept = operators.comparisons().all(sides.stream().map(Side::present).toList());
    for (Side side : sides) {
      kept = side.preserved() ? operators.apply("or", List.of(kept, side.present())) : kept;
    }
    return new Relation(Plans.filter(plan, List.of(kept)), names);
  }
}
