package dev.skep.engine.optimize;

import static dev.skep.engine.plan.Exprs.reads;

import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.Join;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.plan.ScalarFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualNS;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Places the user calls in a join's conditions, so that each runs once per row and is guarded. */
final class JoinCalls {
  private final Functions functions;
  private final Columns columns;

  JoinCalls(Functions functions, Columns columns) {
    this.functions = functions;
    this.columns = columns;
  }

  /** Whether the condition equates something of one side with something of the other. */
  static boolean isKey(Join join, Expr condition) {
    if (!Exprs.isCallOf(condition, GenericUDFOPEqual.class)
        && !Exprs.isCallOf(condition, GenericUDFOPEqualNS.class)) {
      return false;
    }
    Expr first = Exprs.children(condition).getFirst();
    Expr second = Exprs.children(condition).getLast();
    List<Column> left = join.left().columns();
    List<Column> right = join.right().columns();
    return (reads(first, left) && reads(second, right))
        || (reads(first, right) && reads(second, left));
  }

  /** Whether the join would pair all rows, unless some of the candidates become its keys. */
  static boolean needsCallsForKey(Join join, List<Expr> pure, List<Expr> candidates) {
    return pure.stream().noneMatch(condition -> isKey(join, condition))
        && candidates.stream().anyMatch(condition -> isKey(join, condition));
  }

  Join place(Join join) {
    List<Expr> pure = join.conditions().stream().filter(Exprs::isPure).toList();
    List<Expr> calls = join.conditions().stream().filter(each -> !Exprs.isPure(each)).toList();
    if (calls.isEmpty()) {
      return join;
    }
    List<Expr> on = new ArrayList<>(pure);
    if (!needsCallsForKey(join, pure, calls)) {
      // One Java call that repeats the guards: DuckDB can neither split it nor push it to a side.
      List<Expr> all = new ArrayList<>(pure);
      all.addAll(calls);
      on.add(and(all));
      return new Join(join.kind(), join.left(), join.right(), on);
    }
    Side left = new Side(new Projection(join.left(), columns), join.left().columns(), pure);
    Side right = new Side(new Projection(join.right(), columns), join.right().columns(), pure);
    List<Expr> residual = new ArrayList<>();
    for (Expr condition : calls) {
      if (isKey(join, condition)) {
        on.add(Exprs.mapChildren(condition, key -> (left.has(key) ? left : right).compute(key)));
      } else if (left.has(condition) || right.has(condition)) {
        on.add((left.has(condition) ? left : right).test(condition));
      } else {
        residual.add(condition);
      }
    }
    if (!residual.isEmpty()) {
      residual.addAll(0, on);
      on.add(and(residual));
    }
    return new Join(join.kind(), left.build(), right.build(), on);
  }

  private Expr and(List<Expr> conditions) {
    return conditions.size() == 1
        ? conditions.getFirst()
        : call("and", conditions, TypeInfoFactory.booleanTypeInfo);
  }

  private Expr call(String builtin, List<Expr> arguments, TypeInfo type) {
    return new Expr.Call((ScalarFunction) functions.builtin(builtin), List.copyOf(arguments), type);
  }

  /** One input of the join, and the conditions on it alone that have come so far. */
  private final class Side {
    private final List<Column> own;
    private final List<Expr> guards = new ArrayList<>();
    private Projection projection;

    Side(Projection projection, List<Column> own, List<Expr> pure) {
      this.projection = projection;
      this.own = own;
      pure.stream().filter(this::has).forEach(guards::add);
    }

    boolean has(Expr expr) {
      return reads(expr, own);
    }

    Expr compute(Expr value) {
      if (guards.isEmpty() || Exprs.isPure(value)) {
        return projection.operand(value);
      }
      Expr none = new Expr.Literal(value.type(), null);
      return projection.operand(call("if", List.of(and(guards), value, none), value.type()));
    }

    Expr test(Expr condition) {
      Expr outcome = compute(condition);
      projection = new Projection(projection.build(), columns);
      guards.add(outcome);
      return outcome;
    }

    Plan build() {
      return projection.build();
    }
  }
}
