package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;

import dev.skep.engine.builtin.own.ConstraintGuard;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.PartitionValues;
import dev.skep.model.Constraint;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Binds a table's DEFAULT, NOT NULL and CHECK constraints. */
public record Constraints(Binder binder, Table table) {
  /** What the column gets where an INSERT gives it no value. */
  public Expr defaultOf(TableColumn column) {
    TypeInfo type = binder.type(column);
    for (Constraint each : table.constraints()) {
      if (each.kind() == Constraint.Kind.DEFAULT
          && each.enforced()
          && each.columns().contains(column.name())) {
        Expr value = bind(each, List.of());
        return CallBinder.checking(tree(each), "default", () -> binder.cast(value, type));
      }
    }
    return new Expr.Literal(type, null);
  }

  /**
   * The same rows, in a plan that fails on one that breaks a constraint.
   *
   * @param rows of the data columns, and then of the partition columns without a static value
   */
  public Plan guard(Plan rows, List<String> staticValues) {
    List<Expr> values = new ArrayList<>();
    rows.columns().forEach(column -> values.add(new Expr.Ref(column)));
    List<TableColumn> columns = binder.allColumns(table);
    int next = columns.size() - table.partitionColumns().size();
    for (String text : staticValues) {
      TypeInfo type = binder.type(columns.get(next));
      values.add(next++, new Expr.Literal(type, PartitionValues.parse(text, type)));
    }
    List<Named> names = new ArrayList<>();
    for (TableColumn column : columns) {
      names.add(new Named(table.name().name(), column.name(), values.get(names.size())));
    }
    return Plans.filter(rows, guards(names));
  }

  /** A plan that reads the splits only to fail on a broken constraint, or on a malformed one. */
  public Plan verify(List<Split> splits) {
    binder.allColumns(table).forEach(this::defaultOf);
    Relation rows = binder.read(TableSnapshot.uncommitted(table), splits);
    return Plans.select(Plans.filter(rows.plan(), guards(rows.names())), List.<Column>of());
  }

  private List<Expr> guards(List<Named> names) {
    List<Expr> guards = new ArrayList<>();
    for (Constraint each : table.constraints()) {
      if (!each.enforced() || each.kind() == Constraint.Kind.DEFAULT) {
        continue;
      }
      boolean isCheck = each.kind() == Constraint.Kind.CHECK;
      String column = String.join(",", each.columns());
      String message =
          "%s constraint violated! A row of %s breaks %s: %s"
              .formatted(
                  isCheck ? "CHECK" : "NOT NULL",
                  table.name(),
                  each.name(),
                  isCheck ? each.detail() : column + " is NULL");
      Expr holds = isCheck ? check(each, names) : notNull(column, names);
      var guard = (ScalarFunction) binder.functions().internal("constraint", ConstraintGuard.class);
      guards.add(binder.calls().call(guard, List.of(holds, Literals.of(message))));
    }
    return guards;
  }

  private Expr notNull(String column, List<Named> names) {
    Named named = names.stream().filter(each -> each.name().equals(column)).findAny().orElseThrow();
    return binder.calls().builtin("isnotnull", List.of(named.value()));
  }

  private Expr check(Constraint constraint, List<Named> names) {
    Expr condition = bind(constraint, names);
    if (!condition.type().equals(TypeInfoFactory.booleanTypeInfo)) {
      throw Syntax.invalid("CHECK (" + constraint.detail() + ") is no condition");
    }
    return condition;
  }

  /** Like a view's text, it sees nothing temporary. */
  private Expr bind(Constraint constraint, List<Named> names) {
    Surroundings stored = Surroundings.NONE.unfolding("The constraint " + constraint.name(), true);
    return ExpressionBinder.over(binder, stored, names).bind(tree(constraint));
  }

  private ASTNode tree(Constraint constraint) {
    ASTNode query = Syntax.parse("SELECT " + constraint.detail(), binder.context().conf()).tree();
    return child(child(child(Syntax.blocks(query).getFirst(), 1), 0), 0);
  }
}
