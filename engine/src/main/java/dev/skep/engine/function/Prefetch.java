package dev.skep.engine.function;

import dev.skep.engine.function.call.BatchScalar;
import dev.skep.engine.function.call.Boundary;
import dev.skep.engine.function.hive.GenericScalar;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFCoalesce;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFConcat;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFElt;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFField;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIf;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFWhen;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.jspecify.annotations.Nullable;

/**
 * Computes the {@link BatchScalar} calls of some trees for a whole batch, before the trees go over
 * it row by row. Each call gets the rows that the conditions above it let through. Those conditions
 * remember their values, so that no call in them runs twice. Where it cannot be told beforehand
 * whether a call is reached, the call is made for one row when it is asked for.
 */
final class Prefetch {
  /** The guard of a node that is always reached. */
  static final BooleanSupplier ALWAYS = () -> true;

  /** The most that a chunk holds. */
  private static final int ROWS_PER_PART = 2048;

  private static final Object NOT_YET = new Object();

  /** Their first operand decides which others they read. */
  private static final Set<Class<?>> PICKING =
      Set.of(GenericUDFIn.class, GenericUDFElt.class, GenericUDFField.class);

  /** The operands after one with such a value are not read. */
  private static final Map<Class<?>, Predicate<Value>> STOPS =
      Map.of(
          GenericUDFOPAnd.class,
          node -> is(node, false),
          GenericUDFOPOr.class,
          node -> is(node, true),
          GenericUDFCoalesce.class,
          node -> node.get() != null,
          GenericUDFConcat.class,
          node -> node.get() == null);

  private final Row row;
  private final boolean looksAhead;
  private int part;
  private final List<Remembered> remembered = new ArrayList<>();

  /** Each comes after the calls that it needs. */
  private final List<Batched> calls = new ArrayList<>();

  Prefetch(List<Expr> trees, Row row) {
    this.row = row;
    // A stateful call must meet the rows in one pass.
    looksAhead =
        trees.stream().anyMatch(Prefetch::hasBatchCall)
            && trees.stream().noneMatch(Exprs::isStateful);
  }

  /** Builds the nodes of a call's operands, each under the guard that says when it is reached. */
  Value[] operands(
      Expr.Call call, BooleanSupplier guard, BiFunction<Expr, BooleanSupplier, Value> build) {
    List<Expr> operands = call.arguments();
    Value[] nodes = new Value[operands.size()];
    Class<?> kind = call.function().implementation();
    boolean chooses = kind == GenericUDFIf.class || kind == GenericUDFWhen.class;
    // A user's GenericUDF reads the arguments that it likes.
    BooleanSupplier rest =
        call.function().isUserCode() && call.function() instanceof GenericScalar
            ? Prefetch::unknown
            : guard;
    int last =
        looksAhead ? operands.stream().map(Prefetch::hasBatchCall).toList().lastIndexOf(true) : -1;
    List<BooleanSupplier> passed = new ArrayList<>(List.of(rest));
    for (int i = 0; i < nodes.length; i++) {
      boolean isBranch = chooses && i % 2 == 1 && i <= last;
      Value condition = isBranch ? nodes[i - 1] : null;
      nodes[i] =
          build.apply(
              operands.get(i),
              i > last
                  ? guard
                  : all(passed, condition == null ? ALWAYS : () -> is(condition, true)));
      if (condition != null) {
        passed.add(() -> !is(condition, true));
      } else if (i < last && PICKING.contains(kind)) {
        passed.add(Prefetch::unknown);
      } else if (i < last && (chooses || STOPS.containsKey(kind))) {
        Value node = Exprs.isPure(operands.get(i)) ? nodes[i] : remember(nodes[i]);
        nodes[i] = node;
        if (STOPS.get(kind) instanceof Predicate<Value> stops) {
          passed.add(() -> !stops.test(node));
        }
      }
    }
    return nodes;
  }

  /** The same values, computed at most once for each row of a batch. */
  Value remember(Value node) {
    if (!looksAhead) {
      return node;
    }
    remembered.add(
        new Remembered(Values.writableInspector(Values.typeOf(node.inspector()))) {
          @Override
          @Nullable Object compute() {
            return Values.copy(node.get(), node.inspector());
          }
        });
    return remembered.getLast();
  }

  Value call(BatchScalar.Batch batch, Boundary boundary, BooleanSupplier guard) {
    Batched call = new Batched(batch, boundary, guard);
    remembered.add(call);
    if (looksAhead) {
      calls.add(call);
    }
    return call;
  }

  /**
   * @param outer the boundary within which the trees' other calls run
   */
  void run(Boundary outer, int parts, IntConsumer bind) {
    part = 0;
    remembered.forEach(each -> each.forget(parts));
    calls.forEach(call -> call.fetch(outer, parts, bind));
  }

  /** Says which of the parts the row is in. */
  void enter(int current) {
    part = current;
  }

  private int slot() {
    return part * ROWS_PER_PART + row.index();
  }

  /** The guard of a node of which only running the row can tell whether it is reached. */
  private static boolean unknown() {
    return false;
  }

  private static boolean hasBatchCall(Expr tree) {
    return Exprs.anyPart(
        tree, part -> part instanceof Expr.Call call && call.function() instanceof BatchScalar);
  }

  private static BooleanSupplier all(List<BooleanSupplier> first, BooleanSupplier last) {
    BooleanSupplier[] guards =
        Stream.concat(first.stream(), Stream.of(last))
            .filter(guard -> !guard.equals(ALWAYS))
            .toArray(BooleanSupplier[]::new);
    return guards.length == 0
        ? ALWAYS
        : () -> {
          for (BooleanSupplier guard : guards) {
            if (!guard.getAsBoolean()) {
              return false;
            }
          }
          return true;
        };
  }

  private static boolean is(Value condition, boolean wanted) {
    Object value = condition.get();
    return value != null
        && PrimitiveObjectInspectorUtils.getBoolean(
                value, (PrimitiveObjectInspector) condition.inspector())
            == wanted;
  }

  private abstract class Remembered extends Value {
    @Nullable Object[] values = {};

    Remembered(ObjectInspector inspector) {
      super(inspector);
    }

    abstract @Nullable Object compute();

    final void forget(int parts) {
      int end = parts == 1 ? row.end() : parts * ROWS_PER_PART;
      if (values.length < end) {
        values = new Object[end];
      }
      Arrays.fill(values, row.first(), end, NOT_YET);
    }

    @Override
    public final @Nullable Object get() {
      int slot = slot();
      if (NOT_YET.equals(values[slot])) {
        values[slot] = compute();
      }
      return values[slot];
    }
  }

  private final class Batched extends Remembered {
    private final BatchScalar.Batch batch;
    private final Boundary boundary;
    private final BooleanSupplier guard;

    Batched(BatchScalar.Batch batch, Boundary boundary, BooleanSupplier guard) {
      super(batch.inspector());
      this.batch = batch;
      this.boundary = boundary;
      this.guard = guard;
    }

    @Override
    @Nullable Object compute() {
      Object value = boundary.<@Nullable Object>call(batch::evaluate);
      boundary.count(1, value == null ? 1 : 0);
      return value;
    }

    void fetch(Boundary outer, int parts, IntConsumer bind) {
      int[] taken = new int[parts * ROWS_PER_PART];
      batch.clear();
      int count =
          outer.call(
              () -> {
                int found = 0;
                for (int each = 0; each < parts; each++) {
                  bind.accept(each);
                  enter(each);
                  found = gather(taken, found);
                }
                return found;
              });
      if (count > 0) {
        @Nullable Object[] results = boundary.call(batch::call);
        int nulls = 0;
        for (int i = 0; i < count; i++) {
          values[taken[i]] = results[i];
          nulls += results[i] == null ? 1 : 0;
        }
        boundary.count(count, nulls);
      }
    }

    private int gather(int[] taken, int before) throws IOException {
      int count = before;
      for (int index = row.first(); index < row.end(); index++) {
        row.moveTo(index);
        if (guard.getAsBoolean()) {
          values[slot()] = null;
          if (batch.add()) {
            taken[count++] = slot();
          }
        }
      }
      return count;
    }
  }
}
