package dev.skep.engine.plan;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.ql.udf.UDFOPLongDivide;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFAssertTrue;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFInFile;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect2;
import org.apache.hadoop.io.BooleanWritable;

/** Questions about expressions, and ways to rebuild them. */
public final class Exprs {
  /** Built-ins that people guard, because they fail on some rows or run code. */
  private static final Set<Class<?>> GUARDED =
      Set.of(
          GenericUDFAssertTrue.class,
          GenericUDFInFile.class,
          GenericUDFReflect.class,
          GenericUDFReflect2.class);

  private Exprs() {}

  public static List<Expr> refs(List<Column> columns) {
    return columns.stream().<Expr>map(Expr.Ref::new).toList();
  }

  /** The direct operands. A subquery's plan is not among them. */
  public static List<Expr> children(Expr expr) {
    return switch (expr) {
      case Expr.Ref _, Expr.Literal _ -> List.of();
      case Expr.Call call -> call.arguments();
      case Expr.Field field -> List.of(field.operand());
      case Expr.Let let -> List.of(let.value(), let.body());
      case Expr.Subquery subquery -> subquery.operands();
    };
  }

  /** The same expression over changed operands. */
  public static Expr mapChildren(Expr expr, UnaryOperator<Expr> change) {
    return switch (expr) {
      case Expr.Ref _, Expr.Literal _ -> expr;
      case Expr.Call call ->
          new Expr.Call(
              call.function(), call.arguments().stream().map(change).toList(), call.type());
      case Expr.Field field ->
          new Expr.Field(change.apply(field.operand()), field.index(), field.type());
      case Expr.Let let ->
          new Expr.Let(let.variable(), change.apply(let.value()), change.apply(let.body()));
      case Expr.Subquery subquery ->
          new Expr.Subquery(
              subquery.kind(),
              subquery.operands().stream().map(change).toList(),
              subquery.plan(),
              subquery.type());
    };
  }

  /** Replaces the outermost parts that are keys of the map. */
  public static Expr replace(Expr expr, Map<Expr, Expr> replacements) {
    Expr replacement = replacements.get(expr);
    return replacement != null
        ? replacement
        : mapChildren(expr, child -> replace(child, replacements));
  }

  /** The number of its nodes. */
  public static int size(Expr expr) {
    return 1 + children(expr).stream().mapToInt(Exprs::size).sum();
  }

  public static boolean anyPart(Expr expr, Predicate<Expr> test) {
    if (test.test(expr)) {
      return true;
    }
    for (Expr child : children(expr)) {
      if (anyPart(child, test)) {
        return true;
      }
    }
    return false;
  }

  /** Whether nobody can tell where, when and how often it is evaluated. */
  public static boolean isPure(Expr expr) {
    return !anyPart(expr, part -> part instanceof Expr.Call call && isObservable(call));
  }

  private static boolean isObservable(Expr.Call call) {
    ScalarFunction function = call.function();
    if (function.implementation() == UDFOPLongDivide.class) {
      return !(call.arguments().getLast() instanceof Expr.Literal);
    }
    return function.isUserCode()
        || !function.isDeterministic()
        || function.isStateful()
        || GUARDED.contains(function.implementation());
  }

  /** Whether its values depend on which rows it has seen before. */
  public static boolean dependsOnOtherRows(Expr expr) {
    return anyPart(
        expr,
        part ->
            part instanceof Expr.Call call
                && (call.function().isStateful() || !call.function().isDeterministic()));
  }

  /** Also true of any user's function, since many keep state and do not say so. */
  public static boolean mayKeepState(Expr expr) {
    return dependsOnOtherRows(expr)
        || anyPart(expr, part -> part instanceof Expr.Call call && call.function().isUserCode());
  }

  /** Whether these hold calls of user code, and each of them wants long batches. */
  public static boolean wantLongBatches(List<Expr> exprs) {
    return exprs.stream()
            .anyMatch(
                expr ->
                    anyPart(
                        expr,
                        part ->
                            part instanceof Expr.Call call && call.function().wantsLongBatches()))
        && exprs.stream()
            .noneMatch(
                expr ->
                    anyPart(
                        expr,
                        part ->
                            part instanceof Expr.Call call
                                && call.function().isUserCode()
                                && !call.function().wantsLongBatches()));
  }

  public static boolean isStateful(Expr expr) {
    return anyPart(expr, part -> part instanceof Expr.Call call && call.function().isStateful());
  }

  public static boolean hasSubquery(Expr expr) {
    return anyPart(expr, Expr.Subquery.class::isInstance);
  }

  public static boolean isCallOf(Expr expr, Class<?> implementation) {
    return expr instanceof Expr.Call call && call.function().implementation() == implementation;
  }

  public static boolean isTrue(Expr expr) {
    return expr instanceof Expr.Literal literal
        && literal.value() instanceof BooleanWritable value
        && value.get();
  }

  /** The operands of its ANDs, in order. */
  public static List<Expr> conjuncts(Expr expr) {
    if (isCallOf(expr, GenericUDFOPAnd.class)) {
      return children(expr).stream().flatMap(child -> conjuncts(child).stream()).toList();
    }
    return isTrue(expr) ? List.of() : List.of(expr);
  }

  /** Whether the expression reads some of these columns, and no others. */
  public static boolean reads(Expr expr, Collection<Column> columns) {
    Set<Column> read = columns(expr);
    return !read.isEmpty() && columns.containsAll(read);
  }

  /** The columns that it reads, also from within subqueries. */
  public static Set<Column> columns(Expr expr) {
    Set<Column> columns = new LinkedHashSet<>();
    collectColumns(expr, columns);
    return columns;
  }

  static void collectColumns(Expr expr, Set<Column> columns) {
    for (Expr child : children(expr)) {
      collectColumns(child, columns);
    }
    if (expr instanceof Expr.Ref ref) {
      columns.add(ref.column());
    } else if (expr instanceof Expr.Let let) {
      columns.remove(let.variable());
    } else if (expr instanceof Expr.Subquery subquery) {
      columns.addAll(Plans.outerColumns(subquery.plan()));
    }
  }
}
