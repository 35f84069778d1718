package dev.skep.server.iceberg;

import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import dev.skep.model.Point;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Turns a domain into a filter by which Iceberg rules out partitions and files. */
final class Filters {
  /** Of more ranges, only the outermost ends are used. */
  private static final int MOST_SPANS = 200;

  private Filters() {}

  /**
   * @param exactly whether the filter decides alone, which it can for single values of the plain
   *     types
   */
  static Expression of(Domain domain, Schema schema, boolean exactly) {
    Expression all = Expressions.alwaysTrue();
    for (var column : domain.columns().entrySet()) {
      NestedField field = schema.columns().get(column.getKey());
      // Files without such a column have counts that take its default for NULL.
      if (field.type().isPrimitiveType() && (exactly || field.initialDefault() == null)) {
        all = Expressions.and(all, of(field, column.getValue()));
      }
    }
    return all;
  }

  private static Expression of(NestedField field, Allowed allowed) {
    List<Allowed.Span> spans = allowed.spans();
    if (spans.size() > MOST_SPANS) {
      spans = List.of(new Allowed.Span(spans.getFirst().low(), spans.getLast().high()));
    }
    String name = field.name();
    Expression any = allowed.nulls() ? Expressions.isNull(name) : Expressions.alwaysFalse();
    for (Allowed.Span span : spans) {
      Expression within = Expressions.notNull(name);
      if (span.low() instanceof Allowed.End low
          && value(field, low.point()) instanceof Object value) {
        // Only equality finds a bucket.
        within =
            low.equals(span.high())
                ? Expressions.equal(name, value)
                : low.included()
                    ? Expressions.greaterThanOrEqual(name, value)
                    : Expressions.greaterThan(name, value);
      }
      if (span.high() instanceof Allowed.End high
          && value(field, high.point()) instanceof Object value) {
        within =
            Expressions.and(
                within,
                high.included()
                    ? Expressions.lessThanOrEqual(name, value)
                    : Expressions.lessThan(name, value));
      }
      any = Expressions.or(any, within);
    }
    return any;
  }

  /** Null unless the type has exactly this value, and orders its values as Hive does. */
  private static @Nullable Object value(NestedField field, Point point) {
    BigDecimal number = point.number();
    if (number == null) {
      return field.type().equals(Types.StringType.get()) ? point.text() : null;
    }
    try {
      return switch (field.type().typeId()) {
        case BOOLEAN -> number.signum() != 0;
        case INTEGER, DATE -> number.intValueExact();
        case LONG -> number.longValueExact();
        case TIMESTAMP -> number.movePointLeft(3).longValueExact();
        case DECIMAL -> {
          var type = (Types.DecimalType) field.type();
          BigDecimal scaled = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
          yield scaled.precision() <= type.precision() ? scaled : null;
        }
        default -> null;
      };
    } catch (ArithmeticException _) {
      return null;
    }
  }
}
