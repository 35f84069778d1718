package dev.skep.spark.plan;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.longTypeInfo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.AggregateFunction.Arguments;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Function;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.model.Domain;
import dev.skep.model.QualifiedName;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.junit.jupiter.api.Test;

/** A line is a fragment's tasks and operators, top first. The shuffles that it reads follow it. */
class DistributorTest {
  private static final long FILE_BYTES = 1 << 20;

  private final Columns columns = new Columns();
  private final Column key = columns.create(longTypeInfo);
  private final Plan rows = scan(key, 4);
  private final List<Plan.SortKey> order =
      List.of(new Plan.SortKey(new Expr.Ref(key), false, false));

  private record Scalar(String name, Class<?> implementation, boolean isUserCode)
      implements ScalarFunction {
    @Override
    public TypeInfo resultType(List<Expr> arguments) {
      return longTypeInfo;
    }

    @Override
    public boolean isDeterministic() {
      return true;
    }

    @Override
    public boolean isStateful() {
      return false;
    }
  }

  private record Counting(String name, Class<?> implementation, boolean isUserCode)
      implements AggregateFunction {
    @Override
    public TypeInfo resultType(Arguments arguments) {
      return longTypeInfo;
    }
  }

  @Test
  void eachTaskSortsARangeThatASampleHasChosen() {
    assertThat(text(new Plan.Sort(rows, order, List.of())))
        .isEqualTo(
            """
        4 x Sort
          Ranges from 4 x read
            One from 1 x Limit Sort
              One from 4 x Limit Sort Project Numbered read
        """);
  }

  @Test
  void theSampleCallsNoUsersFunctionAgain() {
    assertThat(text(new Plan.Sort(call(rows), order, List.of())))
        .isEqualTo(
            """
        4 x Sort
          Ranges from 4 x
            One from 4 x Project read
            One from 1 x Limit Sort
              One from 4 x Limit Sort Project Numbered
                as above
        """);
  }

  @Test
  void aLimitNeedsNoRanges() {
    assertThat(text(new Plan.Limit(new Plan.Sort(rows, order, List.of()), 0, 5)))
        .isEqualTo(
            """
        1 x Limit Sort
          One from 4 x Limit Sort read
        """);
  }

  @Test
  void aTaskIsALane() {
    Plan stage = new Plan.Stage(call(new Plan.Sort(rows, order, List.of(key))), true, 0);
    assertThat(text(new Plan.Lanes(stage)))
        .isEqualTo(
            """
        4 x Stage Sort
          Hashed from 4 x read
        """);
  }

  @Test
  void oneTaskRunsASerialStageOverRowsThatAreNotDistributed() {
    assertThat(text(new Plan.Stage(call(rows), true, 0)))
        .isEqualTo(
            """
        1 x Stage
          One from 4 x read
        """);
  }

  @Test
  void groupsAreCountedBeforeTheShuffleUnlessTheirOrderMatters() {
    var arguments = new AggregateFunction.Arguments(List.of(), false, true, false);
    var count =
        new Plan.AggregateCall(
            columns.create(longTypeInfo), (AggregateFunction) builtin("count"), arguments);
    var aggregate = new Plan.Aggregate(rows, List.of(key), null, List.of(count));
    assertThat(text(aggregate))
        .isEqualTo(
            """
        4 x Aggregate
          Hashed from 4 x Aggregate read
        """);
    assertThat(text(aggregate.withInput(new Plan.Numbered(rows, columns.create(longTypeInfo)))))
        .isEqualTo(
            """
        4 x Aggregate Numbered
          Hashed from 4 x read
        """);
  }

  @Test
  void aSmallSideOfAJoinGoesToEveryTask() {
    assertThat(text(join(1)))
        .isEqualTo(
            """
        4 x Join read
          One from 1 x read
        """);
    assertThat(text(join(3)))
        .isEqualTo(
            """
        4 x Join
          Hashed from 4 x Project read
          Hashed from 3 x Project read
        """);
  }

  private Plan join(int files) {
    Column other = columns.create(longTypeInfo);
    Expr equal =
        new Expr.Call(
            new Scalar("=", GenericUDFOPEqual.class, false),
            Exprs.refs(List.of(key, other)),
            longTypeInfo);
    return new Plan.Join(Plan.Join.Kind.INNER, rows, scan(other, files), List.of(equal));
  }

  private Plan.Project call(Plan input) {
    Expr call = new Expr.Call(new Scalar("own", Object.class, true), List.of(), longTypeInfo);
    return new Plan.Project(
        input,
        List.of(
            Plan.Assignment.keep(key), new Plan.Assignment(columns.create(longTypeInfo), call)));
  }

  private static Plan scan(Column column, int files) {
    var storage = new Storage("", "", "", Map.of());
    var table =
        new Table(
            new QualifiedName("shop", "sales"),
            Table.Kind.MANAGED_TABLE,
            false,
            List.of(),
            List.of(),
            storage,
            Map.of(),
            null,
            null);
    var file = new Split("file:/rows", FILE_BYTES, List.of(), Split.Layout.FOUND);
    return new Plan.Scan(
        TableSnapshot.uncommitted(table),
        Map.of(0, column),
        Domain.ALL,
        Collections.nCopies(files, file));
  }

  private static Function builtin(String name) {
    return name.contains("hash")
        ? new Scalar(name, Object.class, false)
        : new Counting(name, GenericUDAFCount.class, false);
  }

  private String text(Plan plan) {
    var distributor =
        new Distributor(
            DistributorTest::builtin,
            columns,
            Plan.Scan::listed,
            new Sizing(4, FILE_BYTES, 0, FILE_BYTES));
    StringBuilder text = new StringBuilder();
    Set<Fragment.Exchange> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    distributor.distribute(plan).forEach(fragment -> text.append(text(fragment, seen)));
    return text.toString();
  }

  private static String text(Fragment fragment, Set<Fragment.Exchange> seen) {
    StringBuilder text = new StringBuilder(fragment.tasks() + " x");
    for (Plan plan = fragment.plan();
        !(plan instanceof Plan.Shared);
        plan = plan.inputs().getFirst()) {
      text.append(' ').append(plan.getClass().getSimpleName());
    }
    text.append(fragment.inputs().getFirst() instanceof Fragment.Input.Table ? " read\n" : "\n");
    for (Fragment.Input input : fragment.inputs()) {
      if (input instanceof Fragment.Input.Shuffled shuffled) {
        Fragment.Exchange exchange = shuffled.exchange();
        String target = exchange.output().target().getClass().getSimpleName();
        text.append(
            (seen.add(exchange)
                    ? target + " from " + text(exchange.from().getFirst(), seen)
                    : "as above")
                .indent(2));
      }
    }
    return text.toString();
  }
}
