package dev.skep.spark.plan;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.spark.wire.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualNS;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Brings a join's partners together: by giving one side to every task, or both to a shuffle. */
final class Joins {
  private final Columns columns;
  private final Sizing sizing;
  private final Subqueries subqueries;

  private record Equality(Expr left, Expr right, Work.Key.Form form) {}

  Joins(Columns columns, Sizing sizing, Subqueries subqueries) {
    this.columns = columns;
    this.sizing = sizing;
    this.subqueries = subqueries;
  }

  Flow flow(Plan.Join join, Flow left, Flow right) {
    List<Equality> keys =
        join.conditions().stream()
            .flatMap(condition -> equality(join, condition).stream())
            .toList();
    Plan.Join.Kind kind = join.kind();
    // A side whose unmatched rows are kept must be in one task only.
    boolean mayCopyRight = kind != Plan.Join.Kind.RIGHT && kind != Plan.Join.Kind.FULL;
    boolean mayCopyLeft = kind == Plan.Join.Kind.INNER || kind == Plan.Join.Kind.RIGHT;
    boolean copiesLeft = mayCopyLeft && (!mayCopyRight || left.bytes() < right.bytes());
    boolean small = (copiesLeft ? left : right).bytes() <= sizing.broadcastBytes();

    Flow joined;
    if (left.isSingle() && right.isSingle()) {
      joined = copying(join, left, right, false);
    } else if ((mayCopyLeft || mayCopyRight) && (small || keys.isEmpty())) {
      joined = copiesLeft ? copying(join, right, left, true) : copying(join, left, right, false);
    } else if (keys.isEmpty()) {
      joined = copying(join, left.gather(), right, false);
    } else {
      joined = shuffling(join, left, right, keys);
    }
    return joined.withBytes(left.bytes() + (kind.hasRightColumns() ? right.bytes() : 0));
  }

  private Flow copying(Plan.Join join, Flow staying, Flow copied, boolean copiesLeft) {
    List<Fragment.Input> further = new ArrayList<>();
    Plan whole = copied.whole(staying.isSingle(), further);
    var supplied = (Plan.Join) subqueries.supply(join, staying.isSingle(), further);
    return staying.each(
        rows -> copiesLeft ? over(supplied, whole, rows) : over(supplied, rows, whole), further);
  }

  private Flow shuffling(Plan.Join join, Flow left, Flow right, List<Equality> keys) {
    int partitions = sizing.partitionsAfter(Math.max(left.tasks(), right.tasks()));
    Fragment partner = partition(right, keys, Equality::right, partitions).fragments().getFirst();
    List<Fragment.Input> further = new ArrayList<>(partner.inputs());
    var supplied = (Plan.Join) subqueries.supply(join, false, further);
    return partition(left, keys, Equality::left, partitions)
        .each(rows -> over(supplied, rows, partner.plan()), further);
  }

  private Flow partition(
      Flow side, List<Equality> equalities, Function<Equality, Expr> value, int partitions) {
    List<Plan.Assignment> values =
        new ArrayList<>(side.columns().stream().map(Plan.Assignment::keep).toList());
    List<Work.Key> keys = new ArrayList<>();
    for (Equality equality : equalities) {
      Column column = columns.create(value.apply(equality).type());
      values.add(new Plan.Assignment(column, value.apply(equality)));
      keys.add(new Work.Key(column, equality.form()));
    }
    return side.each(rows -> new Plan.Project(rows, values))
        .partition(side.columns(), new Work.Target.Hashed(keys, partitions));
  }

  private static Plan over(Plan.Join join, Plan left, Plan right) {
    return new Plan.Join(join.kind(), left, right, join.conditions());
  }

  /** The condition as a key, which is computed once more to be hashed. */
  private static Optional<Equality> equality(Plan.Join join, Expr condition) {
    if (!(Exprs.isCallOf(condition, GenericUDFOPEqual.class)
            || Exprs.isCallOf(condition, GenericUDFOPEqualNS.class))
        || !Exprs.isPure(condition)
        || Exprs.hasSubquery(condition)) {
      return Optional.empty();
    }
    List<Expr> operands = Exprs.children(condition);
    List<Expr> sides = reads(operands.getFirst(), join.left()) ? operands : operands.reversed();
    Expr left = sides.getFirst();
    Expr right = sides.getLast();
    return reads(left, join.left()) && reads(right, join.right())
        ? form(left.type(), right.type()).map(form -> new Equality(left, right, form))
        : Optional.empty();
  }

  private static boolean reads(Expr value, Plan side) {
    return Exprs.reads(value, side.columns());
  }

  /** Empty where equal values might not hash alike. */
  private static Optional<Work.Key.Form> form(TypeInfo left, TypeInfo right) {
    if (left.equals(right)) {
      return Types.isPrimitive(left) ? Optional.of(Work.Key.Form.VALUE) : Optional.empty();
    }
    if (isExact(left) && isExact(right)) {
      return Optional.of(Work.Key.Form.DIGITS);
    }
    return Types.isText(left) && Types.isText(right)
        ? Optional.of(Work.Key.Form.TRIMMED)
        : Optional.empty();
  }

  private static boolean isExact(TypeInfo type) {
    return Types.isNumeric(type) && !Types.isApproximate(type);
  }
}
