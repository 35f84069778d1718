package dev.skep.engine.plan;

import dev.skep.engine.plan.Plan.Assignment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Adds computed columns to a plan, for an operator whose operands must be columns or literals. */
public final class Projection {
  private final Plan input;
  private final Columns columns;
  private final Map<Column, Expr> values = new LinkedHashMap<>();
  private final Map<Expr, Column> reusable = new HashMap<>();
  private final int inputCount;

  public Projection(Plan input, Columns columns) {
    this.input = input;
    this.columns = columns;
    input.columns().forEach(column -> values.put(column, new Expr.Ref(column)));
    inputCount = values.size();
  }

  /** The column that holds the value. */
  public Column column(Expr value) {
    if (value instanceof Expr.Ref ref && values.containsKey(ref.column())) {
      return ref.column();
    }
    return Exprs.isPure(value) ? reusable.computeIfAbsent(value, this::add) : add(value);
  }

  /** A literal stays one, because functions must see that it is constant. */
  public Expr operand(Expr value) {
    return value instanceof Expr.Literal ? value : new Expr.Ref(column(value));
  }

  public List<Expr> operands(List<Expr> operands) {
    return operands.stream().map(this::operand).toList();
  }

  /** Computes the value into a column that was made beforehand. */
  public void assign(Column column, Expr value) {
    values.put(column, value);
  }

  private Column add(Expr value) {
    Column column = columns.create(value.type());
    assign(column, value);
    return column;
  }

  public Plan build() {
    if (values.size() == inputCount) {
      return input;
    }
    List<Assignment> assignments = new ArrayList<>();
    values.forEach((column, value) -> assignments.add(new Assignment(column, value)));
    return new Plan.Project(input, assignments);
  }
}
