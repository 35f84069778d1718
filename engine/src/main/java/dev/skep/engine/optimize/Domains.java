package dev.skep.engine.optimize;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Types;
import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import dev.skep.model.Point;
import dev.skep.model.Type;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrGreaterThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPGreaterThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNull;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Finds what conditions leave to some columns. A row outside that domain fails one of them.
 *
 * @param instants whether timestamps with a zone count too, as nanoseconds since 1970 in UTC
 */
record Domains(List<Column> columns, boolean instants) {
  private static final Map<Class<?>, String> OPERATORS =
      Map.of(
          GenericUDFOPEqual.class, "=",
          GenericUDFOPNotEqual.class, "!=",
          GenericUDFOPLessThan.class, "<",
          GenericUDFOPEqualOrLessThan.class, "<=",
          GenericUDFOPGreaterThan.class, ">",
          GenericUDFOPEqualOrGreaterThan.class, ">=");

  /** In halves, or each of thousands of conditions would copy all the ranges before it. */
  Domain of(List<Expr> conditions) {
    int half = conditions.size() / 2;
    return switch (conditions.size()) {
      case 0 -> Domain.ALL;
      case 1 -> of(conditions.getFirst());
      default ->
          of(conditions.subList(0, half)).and(of(conditions.subList(half, conditions.size())));
    };
  }

  private Domain of(Expr condition) {
    if (!(condition instanceof Expr.Call call) || call.arguments().isEmpty()) {
      return Domain.ALL;
    }
    Class<?> function = call.function().implementation();
    List<Expr> operands = call.arguments();
    Expr first = operands.getFirst();
    if (function == GenericUDFOPAnd.class) {
      return of(operands);
    } else if (function == GenericUDFOPOr.class) {
      return Domain.anyOf(operands.stream().map(this::of).toList());
    } else if (function == GenericUDFOPNull.class || function == GenericUDFOPNotNull.class) {
      return narrowing(first, function == GenericUDFOPNull.class ? Allowed.NULL : Allowed.NOT_NULL);
    } else if (function == GenericUDFIn.class) {
      return Domain.anyOf(
          operands.stream().skip(1).map(value -> comparing(first, "=", value)).toList());
    } else if (function == GenericUDFBetween.class && !Exprs.isTrue(first)) {
      return comparing(operands.get(1), ">=", operands.get(2))
          .and(comparing(operands.get(1), "<=", operands.get(3)));
    } else if (OPERATORS.get(function) instanceof String operator) {
      String mirrored =
          operator.contains("<") ? operator.replace('<', '>') : operator.replace('>', '<');
      return comparing(first, operator, operands.getLast())
          .and(comparing(operands.getLast(), mirrored, first));
    }
    return Domain.ALL;
  }

  private Domain comparing(Expr column, String operator, Expr constant) {
    Type.Kind kind = new Type(column.type().getTypeName()).kind();
    // A char's padding, and the cuts of a shortened varchar, keep their order from being the
    // file's.
    if (constant instanceof Expr.Literal(TypeInfo type, Object value)
        && value != null
        && kind != Type.Kind.CHAR
        && kind != Type.Kind.VARCHAR
        && Types.category(type) == Types.category(column.type())) {
      return (instants && value instanceof TimestampLocalTZWritable time
              ? Point.parse(
                  Type.Kind.TIMESTAMP,
                  LocalDateTime.ofEpochSecond(time.getSeconds(), time.getNanos(), ZoneOffset.UTC)
                      .toString())
              : Point.parse(kind, value.toString()))
          .map(point -> narrowing(column, Allowed.comparing(operator, point)))
          .orElse(Domain.ALL);
    }
    return Domain.ALL;
  }

  private Domain narrowing(Expr column, Allowed allowed) {
    int position =
        column instanceof Expr.Ref ref && Types.isPrimitive(ref.type())
            ? columns.indexOf(ref.column())
            : -1;
    return position < 0 ? Domain.ALL : Domain.of(position, allowed);
  }
}
