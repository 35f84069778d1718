package dev.skep.engine.plan;

import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** A typed scalar expression. Operators, casts and CASE are calls of Hive's own classes. */
public sealed interface Expr {
  TypeInfo type();

  /** A column of the input. */
  record Ref(Column column) implements Expr {
    @Override
    public TypeInfo type() {
      return column.type();
    }
  }

  /** A constant, as the standard writable object of its type. Never changed. */
  record Literal(TypeInfo type, @Nullable Object value) implements Expr {}

  /** A call of a scalar function. */
  record Call(ScalarFunction function, List<Expr> arguments, TypeInfo type) implements Expr {}

  /** A field of a struct, or of each struct in an array. */
  record Field(Expr operand, int index, TypeInfo type) implements Expr {}

  /** A body that refers to a value by the variable. The value is computed at most once per row. */
  record Let(Column variable, Expr value, Expr body) implements Expr {
    @Override
    public TypeInfo type() {
      return body.type();
    }
  }

  /** A subquery, which may refer to the columns around it. Operands stand before ANY. */
  record Subquery(Kind kind, List<Expr> operands, Plan plan, TypeInfo type) implements Expr {
    /** How the subquery's rows become one value. */
    public enum Kind {
      SCALAR,
      EXISTS,
      EQUAL_ANY,
      NOT_EQUAL_ANY,
      LESS_ANY,
      LESS_OR_EQUAL_ANY,
      GREATER_ANY,
      GREATER_OR_EQUAL_ANY
    }
  }
}
