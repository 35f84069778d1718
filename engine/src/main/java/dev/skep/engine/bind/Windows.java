package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;
import static dev.skep.engine.syntax.Syntax.find;

import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.AggregateFunction.Arguments;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Function;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.AggregateCall;
import dev.skep.engine.plan.Plan.WindowCall;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCumeDist;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFFirstValue;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFLag;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFLastValue;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFLead;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFNTile;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFPercentRank;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFRank;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFRowNumber;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLag;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLead;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** The calls under OVER in one query block. */
final class Windows {
  private final Binder binder;

  private final Grouping grouping;
  private final Map<String, ASTNode> definitions = new HashMap<>();
  private final List<WindowCall> calls = new ArrayList<>();
  private ExpressionBinder rows;
  private @Nullable WindowSpec enclosing;

  Windows(ExpressionBinder rows, Grouping grouping, @Nullable ASTNode windowClause) {
    this.rows = rows;
    this.grouping = grouping;
    binder = rows.binder();
    if (windowClause != null) {
      for (ASTNode definition : children(windowClause)) {
        String name = Names.identifier(child(definition, 0));
        if (definitions.put(name, child(definition, 1)) != null) {
          throw Syntax.invalid(definition, "Duplicate definition of window " + name);
        }
      }
    }
  }

  /** Lets the calls that are bound from here on use these items of the select list. */
  void allowAliases(List<Named> selected) {
    rows = rows.allowing(grouping, this).withAliases(selected);
  }

  Expr bind(Function function, ASTNode call) {
    ASTNode over = children(call).getLast();
    WindowSpec outer = enclosing;
    WindowSpec spec = WindowSpec.bind(over, definitions, rows.allowing(grouping, this));
    enclosing = spec;
    Expr result = call(function, call, spec, find(over, HiveParser.TOK_IGNORE_NULLS) != null);
    enclosing = outer;
    return result;
  }

  /** Within a window call's arguments, {@code lag} and {@code lead} need no OVER of their own. */
  Expr bindInEnclosingWindow(Function function, ASTNode call) {
    if (enclosing == null) {
      throw Syntax.invalid(call, function.name() + " needs an OVER clause");
    }
    return call(function, call, enclosing, false);
  }

  private Expr call(Function function, ASTNode node, WindowSpec spec, boolean ignoreNulls) {
    Arguments arguments = Aggregates.arguments(node, rows.allowing(grouping, this), true);
    List<Expr> values = arguments.values();
    Class<?> kind = function.implementation();
    if (kind == GenericUDFLag.class || kind == GenericUDFLead.class) {
      Class<?> windowed =
          kind == GenericUDFLag.class ? GenericUDAFLag.class : GenericUDAFLead.class;
      require(!values.isEmpty() && values.size() <= 3, node, "takes one to three arguments");
      require(
          values.size() < 2 || isCount(values.get(1), 0), node, "needs a constant offset from 0");
      TypeInfo type = values.getFirst().type();
      List<Expr> converted = new ArrayList<>(values);
      if (values.size() == 3) {
        converted.set(
            2, CallBinder.checking(node, function.name(), () -> binder.cast(values.get(2), type)));
      }
      AggregateFunction shift =
          (AggregateFunction) binder.functions().internal(function.name(), windowed);
      return add(shift, arguments.withValues(converted), type, spec, ignoreNulls);
    }
    if (!(function instanceof AggregateFunction aggregate)) {
      throw Syntax.invalid(node, function.name() + " is no aggregate, so it takes no OVER clause");
    }
    if (kind == GenericUDAFFirstValue.class || kind == GenericUDAFLastValue.class) {
      require(
          values.size() == 1 || (values.size() == 2 && values.get(1) instanceof Expr.Literal),
          node,
          "takes a value, and perhaps a constant that says whether to skip NULLs");
      boolean skips = ignoreNulls || (values.size() == 2 && Exprs.isTrue(values.get(1)));
      Expr value = values.getFirst();
      return add(aggregate, arguments.withValues(List.of(value)), value.type(), spec, skips);
    }
    require(!ignoreNulls, node, "does not take IGNORE NULLS");
    if (kind == GenericUDAFNTile.class) {
      require(values.size() == 1 && isCount(values.getFirst(), 1), node, "needs a constant from 1");
      return add(aggregate, arguments, TypeInfoFactory.intTypeInfo, spec, false);
    }
    if (kind == GenericUDAFRowNumber.class || GenericUDAFRank.class.isAssignableFrom(kind)) {
      require(values.isEmpty(), node, "takes no arguments");
      boolean share = kind == GenericUDAFPercentRank.class || kind == GenericUDAFCumeDist.class;
      TypeInfo type = share ? TypeInfoFactory.doubleTypeInfo : TypeInfoFactory.intTypeInfo;
      return add(aggregate, arguments, type, spec, false);
    }
    return Aggregates.call(
        binder,
        aggregate,
        arguments,
        node,
        (part, given, type) -> add(part, given, type, spec, false));
  }

  private static boolean isCount(Expr value, int least) {
    return value instanceof Expr.Literal(TypeInfo type, Object number)
        && number != null
        && Types.isIntegral(type)
        && Long.parseLong(number.toString()) >= least;
  }

  private static void require(boolean condition, ASTNode call, String complaint) {
    if (!condition) {
      throw Syntax.invalid(call, Names.identifier(child(call, 0)) + " " + complaint);
    }
  }

  private Expr add(
      AggregateFunction function,
      Arguments arguments,
      TypeInfo type,
      WindowSpec spec,
      boolean skips) {
    Column column = binder.columns().create(type);
    calls.add(
        new WindowCall(
            new AggregateCall(column, function, arguments),
            skips,
            spec.partitionBy(),
            spec.orderBy(),
            spec.frame()));
    return new Expr.Ref(column);
  }

  /** The calls over the groups. One that uses another's result goes into a further operator. */
  Plan build(Plan groups) {
    Plan plan = groups;
    List<WindowCall> pending = new ArrayList<>();
    for (WindowCall call : calls) {
      if (pending.stream().anyMatch(earlier -> uses(call, earlier.call().column()))) {
        plan = operator(plan, pending);
        pending.clear();
      }
      pending.add(call);
    }
    return pending.isEmpty() ? plan : operator(plan, pending);
  }

  private static boolean uses(WindowCall call, Column column) {
    return Plans.operands(call).stream().anyMatch(each -> Exprs.columns(each).contains(column));
  }

  private Plan operator(Plan input, List<WindowCall> layer) {
    Projection projection = new Projection(input, binder.columns());
    Map<Expr, Expr> known = new HashMap<>();
    UnaryOperator<Expr> operand =
        value -> known.computeIfAbsent(grouping.lift(value), projection::operand);
    List<WindowCall> simple = new ArrayList<>();
    for (WindowCall each : layer) {
      AggregateCall call = each.call();
      Arguments arguments = call.arguments();
      simple.add(
          new WindowCall(
              new AggregateCall(
                  call.column(),
                  call.function(),
                  arguments.withValues(arguments.values().stream().map(operand).toList())),
              each.ignoreNulls(),
              each.partitionBy().stream().map(operand).toList(),
              each.orderBy().stream().map(key -> key.on(operand.apply(key.value()))).toList(),
              each.frame()));
    }
    return new Plan.Window(projection.build(), simple);
  }
}
