package dev.skep.engine.function;

import dev.skep.engine.builtin.Shortcut;
import dev.skep.engine.function.call.BatchScalar;
import dev.skep.engine.function.call.Boundary;
import dev.skep.engine.function.call.HiveTask;
import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.TimeShares;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Expression trees with an instance for each of their calls, for use on one thread at a time. A
 * function's arguments are nodes of the same tree, computed when the function asks for them.
 */
public final class Evaluator {
  private final Functions functions;
  private final Row row;
  private final HiveTask task;
  private final Map<Column, Value> variables = new HashMap<>();
  private final List<Call> calls = new ArrayList<>();
  private final List<Value> statefulCalls = new ArrayList<>();
  private final Set<Boundary> userCode = new LinkedHashSet<>();
  private final Set<Boundary> builtins = new LinkedHashSet<>();
  private final Prefetch prefetch;
  private final Value[] values;
  private final Value[] eager;
  private final @Nullable TimeShares shares;
  private final Boundary boundary;

  public Evaluator(Functions functions, List<Expr> trees, Row row) {
    this.functions = functions;
    this.row = row;
    task = functions.newTask();
    Set<Boundary> distinct = new HashSet<>();
    trees.forEach(tree -> findUserCode(tree, distinct));
    shares = distinct.size() > 1 ? new TimeShares() : null;
    prefetch = new Prefetch(trees, row);
    values = trees.stream().map(tree -> build(tree, Prefetch.ALWAYS)).toArray(Value[]::new);
    eager = statefulCalls.toArray(Value[]::new);
    Set<Boundary> named = userCode.isEmpty() ? builtins : userCode;
    boundary =
        (named.isEmpty()
                ? functions.boundary("expression", Evaluator.class)
                : Boundary.around(List.copyOf(named)))
            .in(task);
  }

  public HiveTask task() {
    return task;
  }

  /** The root of each tree. */
  public Value[] values() {
    return values.clone();
  }

  /** Runs code that moves over rows and gets their values. */
  public void batch(Boundary.Action code) {
    lookAhead(1, _ -> {});
    batch(0, code);
  }

  /**
   * Makes the calls that take many rows at once, for a batch of several chunks.
   *
   * @param bind points the row at one of the chunks
   */
  public void lookAhead(int chunks, IntConsumer bind) {
    prefetch.run(boundary, chunks, bind);
  }

  /** After {@link #lookAhead}, runs code that moves over the rows of one of its chunks. */
  public void batch(int chunk, Boundary.Action code) {
    prefetch.enter(chunk);
    long start = System.nanoTime();
    try {
      boundary.run(shares == null ? code : () -> runMarked(code));
    } finally {
      if (shares != null) {
        shares.divide(System.nanoTime() - start);
      }
      calls.forEach(Call::reportCalls);
    }
  }

  /** A crash or a timeout is then laid to the one function that was running. */
  private void runMarked(Boundary.Action code) throws Exception {
    IntUnaryOperator marker = boundary.partMarker();
    calls.forEach(call -> call.marker = call.part > 0 ? marker : null);
    try {
      code.run();
    } finally {
      calls.forEach(call -> call.marker = null);
    }
  }

  /** Goes to a row. Stateful functions see it whether or not their results are wanted. */
  public void moveTo(int index) {
    row.moveTo(index);
    if (shares != null || eager.length > 0) {
      startRow();
    }
  }

  private void startRow() {
    if (shares != null) {
      shares.nextRow();
    }
    for (Value call : eager) {
      call.get();
    }
  }

  private static void findUserCode(Expr tree, Set<Boundary> found) {
    if (tree instanceof Expr.Call call
        && call.function().isUserCode()
        && !(call.function() instanceof BatchScalar)) {
      found.add(((JavaScalar) call.function()).origin.boundary());
    }
    Exprs.children(tree).forEach(child -> findUserCode(child, found));
  }

  /**
   * @param guard whether the current row reaches the tree
   */
  private Value build(Expr tree, BooleanSupplier guard) {
    return switch (tree) {
      case Expr.Literal literal -> Values.constant(literal);
      case Expr.Ref ref -> {
        Value variable = variables.get(ref.column());
        yield variable == null ? row.column(ref.column()) : Values.Shared.of(variable);
      }
      case Expr.Field field -> new Values.Field(build(field.operand(), guard), field.index());
      case Expr.Let let -> {
        variables.put(let.variable(), prefetch.remember(build(let.value(), guard)));
        yield build(let.body(), guard);
      }
      case Expr.Call call -> build(call, guard);
      case Expr.Subquery _ -> throw new IllegalArgumentException("a subquery among Java calls");
    };
  }

  private Value build(Expr.Call tree, BooleanSupplier guard) {
    JavaScalar function = (JavaScalar) tree.function();
    Boundary own = function.origin.boundary();
    if (function instanceof BatchScalar batched) {
      Value[] arguments = prefetch.operands(tree, guard, this::build);
      return prefetch.call(own.call(() -> batched.instantiate(arguments, true)), own, guard);
    }
    (function.isUserCode() ? userCode : builtins).add(own);
    Value[] arguments = prefetch.operands(tree, guard, this::build);
    Call call = own.in(task).call(() -> Call.of(function, arguments, row));
    calls.add(call);
    if (shares != null && function.isUserCode()) {
      call.share = shares.add(own);
      call.part = 1 + List.copyOf(userCode).indexOf(own);
    }
    Value value = call;
    if (Specialized.anyVaries(arguments) && functions.shortcut(tree) instanceof Shortcut shortcut) {
      value = Shortened.of(shortcut, arguments, value);
    }
    if (function.isStateful()) {
      statefulCalls.add(value);
    }
    return Values.typeOf(call.inspector()).equals(tree.type())
        ? value
        : Values.convert(value, Values.writableInspector(tree.type()));
  }
}
