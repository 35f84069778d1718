package dev.skep.engine.render;

import dev.skep.engine.builtin.Rendering;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.physical.CallPlacement;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;

/**
 * Writes expressions in DuckDB's SQL. A call that Java must compute takes all below it along, as
 * one tree that is evaluated row by row, down to the parts that DuckDB computes wholly.
 */
final class ExpressionSql {
  private final Execution execution;
  private final CallPlacement placement;
  private final Columns columns;
  private final Function<Plan, String> subqueries;

  ExpressionSql(
      Execution execution,
      CallPlacement placement,
      Columns columns,
      Function<Plan, String> subqueries) {
    this.execution = execution;
    this.placement = placement;
    this.columns = columns;
    this.subqueries = subqueries;
  }

  /** SQL that needs no parentheses around it. */
  String sql(Expr expr) {
    return switch (expr) {
      case Expr.Ref ref -> ref.column().sqlName();
      case Expr.Literal literal -> "(" + execution.literal(literal) + ")";
      case Expr.Let _ -> java(expr);
      case Expr.Subquery subquery -> "(" + subquery(subquery) + ")";
      case Expr.Field field ->
          field.operand().type() instanceof StructTypeInfo
              ? "struct_extract(" + sql(field.operand()) + ", 'f" + field.index() + "')"
              : java(expr);
      case Expr.Call call ->
          placement.rendering(call) instanceof Rendering rendering
              ? fill(rendering, call)
              : java(expr);
    };
  }

  List<String> all(List<Expr> exprs) {
    return exprs.stream().map(this::sql).toList();
  }

  private String fill(Rendering rendering, Expr.Call call) {
    Map<String, String> written = new HashMap<>();
    Function<String, String> operand =
        position ->
            position.equals("J")
                ? java(call)
                : sql(call.arguments().get(Integer.parseInt(position)));
    return "("
        + Rendering.PLACEHOLDER
            .matcher(rendering.template())
            .replaceAll(
                found -> Matcher.quoteReplacement(written.computeIfAbsent(found.group(1), operand)))
        + ")";
  }

  private String subquery(Expr.Subquery subquery) {
    String operands = "(" + String.join(", ", all(subquery.operands())) + ")";
    String before =
        switch (subquery.kind()) {
          case SCALAR -> "";
          case EXISTS -> "EXISTS ";
          case EQUAL_ANY -> operands + " IN ";
          case NOT_EQUAL_ANY -> operands + " <> ANY ";
          case LESS_ANY -> operands + " < ANY ";
          case LESS_OR_EQUAL_ANY -> operands + " <= ANY ";
          case GREATER_ANY -> operands + " > ANY ";
          case GREATER_OR_EQUAL_ANY -> operands + " >= ANY ";
        };
    return before + "(" + subqueries.apply(subquery.plan()) + ")";
  }

  private String java(Expr root) {
    Map<Expr, Column> inputs = new LinkedHashMap<>();
    Expr tree = overInputs(root, inputs, new HashSet<>());
    return execution.scalar(tree, List.copyOf(inputs.values()), all(List.copyOf(inputs.keySet())));
  }

  /** The same node, with each operand that DuckDB computes replaced by an input. */
  private Expr overInputs(Expr node, Map<Expr, Column> inputs, Set<Column> variables) {
    if (node instanceof Expr.Let let) {
      variables.add(let.variable());
    }
    return Exprs.mapChildren(
        CallPlacement.inGroups(node),
        child -> {
          boolean free =
              variables.isEmpty() || Collections.disjoint(Exprs.columns(child), variables);
          if (child instanceof Expr.Subquery && !free) {
            throw new SkepException(
                ErrorCode.UNSUPPORTED, "a subquery on a macro's argument that calls user code");
          }
          if (child instanceof Expr.Literal) {
            return child;
          }
          return free && (child instanceof Expr.Subquery || placement.isInput(child))
              ? new Expr.Ref(inputs.computeIfAbsent(child, _ -> columns.create(child.type())))
              : overInputs(child, inputs, variables);
        });
  }
}
