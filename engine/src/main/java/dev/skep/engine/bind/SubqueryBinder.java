package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.booleanTypeInfo;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Expr.Subquery.Kind;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Binds scalar, EXISTS, IN, ANY and ALL subqueries. */
final class SubqueryBinder {
  private final ExpressionBinder expressions;
  private final Binder binder;

  SubqueryBinder(ExpressionBinder expressions) {
    this.expressions = expressions;
    binder = expressions.binder();
  }

  Expr bind(ASTNode node) {
    ASTNode operator = child(node, 0);
    Surroundings inside = expressions.surroundings().within(expressions);
    Plan plan = new QueryBinder(binder, inside).query(child(node, 1)).plan();
    if (operator.getChildCount() == 0) {
      if (plan.columns().size() != 1) {
        throw Syntax.invalid(node, "a scalar subquery must select exactly one column");
      }
      TypeInfo type = plan.columns().getFirst().type();
      return new Expr.Subquery(Kind.SCALAR, List.of(), plan, type);
    }
    int quantifier = child(operator, 0).getType();
    if (quantifier == HiveParser.KW_EXISTS) {
      Plan rows = Plans.select(plan, List.of());
      return new Expr.Subquery(Kind.EXISTS, List.of(), rows, booleanTypeInfo);
    }
    if (quantifier == HiveParser.KW_IN) {
      return any(Kind.EQUAL_ANY, child(node, 2), plan);
    }
    boolean all = quantifier == HiveParser.KW_ALL;
    Expr any = any(kind(child(operator, 1), all), child(node, 2), plan);
    return all ? binder.calls().builtin("not", List.of(any)) : any;
  }

  /** {@code x < ALL} is {@code NOT x >= ANY}. */
  private static Kind kind(ASTNode comparison, boolean negated) {
    return switch (comparison.getType()) {
      case HiveParser.EQUAL -> negated ? Kind.NOT_EQUAL_ANY : Kind.EQUAL_ANY;
      case HiveParser.NOTEQUAL -> negated ? Kind.EQUAL_ANY : Kind.NOT_EQUAL_ANY;
      case HiveParser.LESSTHAN -> negated ? Kind.GREATER_OR_EQUAL_ANY : Kind.LESS_ANY;
      case HiveParser.LESSTHANOREQUALTO -> negated ? Kind.GREATER_ANY : Kind.LESS_OR_EQUAL_ANY;
      case HiveParser.GREATERTHAN -> negated ? Kind.LESS_OR_EQUAL_ANY : Kind.GREATER_ANY;
      case HiveParser.GREATERTHANOREQUALTO -> negated ? Kind.LESS_ANY : Kind.GREATER_OR_EQUAL_ANY;
      default -> throw Syntax.unsupported(comparison.getText() + " before ANY or ALL");
    };
  }

  private Expr any(Kind kind, ASTNode left, Plan plan) {
    List<Column> columns = plan.columns();
    boolean row = columns.size() > 1 && ValuesBinder.isCallOf(left, "struct");
    List<Expr> given = expressions.bindAll(row ? CallBinder.arguments(left) : List.of(left));
    if (given.size() != columns.size()) {
      throw Syntax.invalid(
          left,
          "the subquery selects " + columns.size() + " columns, for " + given.size() + " values");
    }
    List<Expr> operands = new ArrayList<>();
    List<Expr> selected = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      TypeInfo own = given.get(i).type();
      TypeInfo common = Comparisons.commonType(own, columns.get(i).type());
      if (common == null) {
        throw Syntax.invalid(left, "cannot compare " + own + " with " + columns.get(i).type());
      }
      operands.add(compared(given.get(i), columns.get(i).type(), common, kind));
      selected.add(compared(new Expr.Ref(columns.get(i)), own, common, kind));
    }
    return new Expr.Subquery(kind, operands, binder.compute(plan, selected), booleanTypeInfo);
  }

  /**
   * For IN, a text that is no number matches nothing, where a NULL would make every NOT IN unknown.
   * So it becomes NaN, which no exact number equals.
   */
  private Expr compared(Expr value, TypeInfo other, TypeInfo common, Kind kind) {
    if (kind != Kind.EQUAL_ANY
        || !Types.isText(value.type())
        || !Types.isApproximate(common)
        || Types.isApproximate(other)) {
      return binder.cast(value, common);
    }
    Operators operators = binder.operators();
    return binder
        .calls()
        .let(
            value,
            text -> {
              Expr present = operators.apply("isnotnull", List.of(text));
              Expr noNumber = operators.apply("when", List.of(present, Literals.of(Double.NaN)));
              return operators.apply("coalesce", List.of(binder.cast(text, common), noNumber));
            });
  }
}
