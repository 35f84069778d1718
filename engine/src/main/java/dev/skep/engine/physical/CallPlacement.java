package dev.skep.engine.physical;

import com.google.common.collect.Lists;
import dev.skep.engine.builtin.AggregateRenderings;
import dev.skep.engine.builtin.Rendering;
import dev.skep.engine.builtin.Renderings;
import dev.skep.engine.builtin.Shortcuts;
import dev.skep.engine.function.run.RunningAggregate;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFExplode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFInline;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFPosExplode;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.jspecify.annotations.Nullable;

/** Decides which calls DuckDB computes, and which go to Java. */
public final class CallPlacement {
  /** A template may repeat an operand of at most this many nodes, or nesting would multiply it. */
  private static final int MAX_REPEATED_SIZE = 6;

  /** DuckDB's planning time grows much faster than a call's depth and width. Java's does not. */
  private static final int MAX_DEPTH = 40;

  private static final int MAX_OPERANDS = 1000;

  private static final int GROUP_SIZE = 100;

  private final boolean nativeBuiltins;
  private final IdentityHashMap<Expr, Optional<Rendering>> decided = new IdentityHashMap<>();

  public CallPlacement(HiveConf conf) {
    nativeBuiltins = conf.getBoolean(Renderings.SETTING, true);
  }

  /** How DuckDB computes the call, or null if Java does. */
  public @Nullable Rendering rendering(Expr.Call call) {
    Optional<Rendering> known = decided.get(call);
    if (known == null) {
      known =
          Optional.ofNullable(nativeBuiltins ? Renderings.find(call) : null)
              .filter(found -> accepts(found, call));
      decided.put(call, known);
    }
    return known.orElse(null);
  }

  private boolean accepts(Rendering rendering, Expr.Call call) {
    List<Expr> operands = call.arguments();
    if (operands.size() > MAX_OPERANDS || isDeeperThan(call, MAX_DEPTH)) {
      return false;
    }
    for (int position : rendering.repeated()) {
      Expr operand = operands.get(position);
      if (!Exprs.isPure(operand)
          || Exprs.hasSubquery(operand)
          || Exprs.size(operand) > MAX_REPEATED_SIZE) {
        return false;
      }
    }
    return switch (rendering.operands()) {
      case ANY -> true;
      case PURE -> operands.stream().allMatch(Exprs::isPure);
      case NATIVE ->
          operands.stream().allMatch(each -> isNative(each, false) && !Exprs.hasSubquery(each));
    };
  }

  /** Regroups an AND or OR that is too wide for DuckDB, which then computes each group for Java. */
  public static Expr inGroups(Expr expr) {
    if (expr instanceof Expr.Call call
        && call.arguments().size() > MAX_OPERANDS
        && (Exprs.isCallOf(call, GenericUDFOPOr.class)
            || Exprs.isCallOf(call, GenericUDFOPAnd.class))) {
      List<Expr> groups =
          Lists.partition(call.arguments(), GROUP_SIZE).stream()
              .map(
                  group ->
                      group.size() == 1
                          ? group.getFirst()
                          : new Expr.Call(call.function(), group, call.type()))
              .toList();
      return new Expr.Call(call.function(), groups, call.type());
    }
    return expr;
  }

  /** Whether DuckDB computes this operand of a Java call. */
  public boolean isInput(Expr operand) {
    return isNative(operand, true) && !Shortcuts.sparesCopy(operand);
  }

  /** Whether DuckDB computes all of it; perhaps with Java's help for unusual values. */
  boolean isNative(Expr expr, boolean helpAllowed) {
    boolean own =
        switch (expr) {
          case Expr.Ref _, Expr.Literal _, Expr.Subquery _ -> true;
          case Expr.Let _ -> false;
          case Expr.Field field -> field.operand().type() instanceof StructTypeInfo;
          case Expr.Call call ->
              rendering(call) instanceof Rendering found && (helpAllowed || !found.callsJava());
        };
    return own && Exprs.children(expr).stream().allMatch(child -> isNative(child, helpAllowed));
  }

  private static boolean isDeeperThan(Expr expr, int depth) {
    return depth == 0
        || Exprs.children(expr).stream().anyMatch(child -> isDeeperThan(child, depth - 1));
  }

  public boolean runsInJava(Plan.AggregateCall call) {
    List<String> arguments = Collections.nCopies(call.arguments().values().size(), "?");
    boolean windowFunction =
        call.arguments().windowed()
            && AggregateRenderings.windowFunction(call.function().implementation()) != null;
    return !windowFunction && aggregate(call, arguments, "") == null;
  }

  /**
   * The calls whose frames only grow, which one instance takes through each partition. DuckDB would
   * give a Java aggregate each frame anew, and keep the rows on the Java heap.
   */
  public List<Plan.WindowCall> runningCalls(Plan.Window window) {
    List<Plan.WindowCall> running = window.calls().stream().filter(this::isRunning).toList();
    // A correlated subquery's rows cannot be computed beforehand.
    return running.isEmpty() || Plans.outerColumns(window).isEmpty() ? running : List.of();
  }

  private boolean isRunning(Plan.WindowCall window) {
    Plan.Frame frame = window.frame();
    boolean whole = frame.end() == Plan.Frame.LAST || (!frame.rows() && window.orderBy().isEmpty());
    // DuckDB aggregates whole partitions once each, and side by side.
    return frame.start() == Plan.Frame.FIRST
        && !frame.hasDistance()
        && (!whole || window.partitionBy().stream().noneMatch(Expr.Ref.class::isInstance))
        && !window.call().arguments().distinct()
        && runsInJava(window.call())
        && RunningAggregate.takes(window.call().function());
  }

  /** Whether the function only unnests its argument, which DuckDB does. */
  public static boolean isUnnest(Plan.Generate generate) {
    Class<?> kind = generate.function().implementation();
    return (kind == GenericUDTFExplode.class
            || kind == GenericUDTFPosExplode.class
            || kind == GenericUDTFInline.class)
        && generate.arguments().getFirst() instanceof Expr.Ref;
  }

  /** The aggregate in SQL, or null if Java computes it. */
  public @Nullable String aggregate(Plan.AggregateCall call, List<String> arguments, String over) {
    return nativeBuiltins ? AggregateRenderings.find(call, arguments, over) : null;
  }
}
