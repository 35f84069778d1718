package dev.skep.engine.function.declared;

import dev.skep.engine.cpp.Argument;
import dev.skep.engine.function.sdk.JavaTypes;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.protocol.function.Overload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Fits a call's arguments to the signatures that were declared in Impala's form. */
public final class Overloads {
  /** For conversions that only Impala makes by itself. Any that Hive makes is better. */
  private static final int IMPALA_COST = 100;

  private Overloads() {}

  static Overload choose(String name, List<Overload> overloads, Value[] given)
      throws UDFArgumentException {
    Overload best = null;
    long least = Long.MAX_VALUE;
    for (Overload overload : overloads) {
      long cost = cost(overload, given);
      if (cost >= 0 && cost < least) {
        least = cost;
        best = overload;
      }
    }
    if (best == null) {
      throw new UDFArgumentException(
          "No matching signature for %s(%s). Possible choices: %s"
              .formatted(
                  name,
                  Arrays.stream(given)
                      .map(value -> value.inspector().getTypeName())
                      .collect(Collectors.joining(", ")),
                  overloads.stream()
                      .map(overload -> name + overload.parameterList())
                      .collect(Collectors.joining("  "))));
    }
    return best;
  }

  /** Stands for arguments of exactly the declared types. */
  public static Value[] placeholders(Overload overload) {
    return overload.parameters().stream()
        .map(type -> new Values.Held(Values.writableInspector(type(type)), null))
        .toArray(Value[]::new);
  }

  /** The values in the declared types. A constant stays one. */
  static Value[] convert(Overload overload, Value[] given) {
    Value[] converted = new Value[given.length];
    for (int i = 0; i < given.length; i++) {
      TypeInfo type = parameter(overload, i);
      if (given[i].inspector() instanceof ConstantObjectInspector constant) {
        Value value = new Values.Held(constant, constant.getWritableConstantValue());
        Object own = Values.convert(value, Values.writableInspector(type)).get();
        converted[i] = Values.constant(new Expr.Literal(type, own));
      } else {
        converted[i] = Values.convert(given[i], Values.writableInspector(type));
      }
    }
    return converted;
  }

  static List<Argument> nativeArguments(Overload overload, Value[] given) {
    List<Argument> arguments = new ArrayList<>();
    for (Value value : convert(overload, given)) {
      arguments.add(
          new Argument(
              parameter(overload, arguments.size()),
              value.inspector() instanceof ConstantObjectInspector,
              value::get));
    }
    return arguments;
  }

  static TypeInfo type(String name) {
    return TypeInfoUtils.getTypeInfoFromTypeString(name);
  }

  private static TypeInfo parameter(Overload overload, int position) {
    List<String> declared = overload.parameters();
    return type(declared.get(Math.min(position, declared.size() - 1)));
  }

  /** Less is better, and a fixed list wins a tie. Negative if the arguments do not fit. */
  private static long cost(Overload overload, Value[] given) {
    int declared = overload.parameters().size();
    if (overload.variadic() ? given.length < declared : given.length != declared) {
      return -1;
    }
    long total = 0;
    for (int i = 0; i < given.length; i++) {
      int cost = cost(given[i], parameter(overload, i));
      if (cost < 0) {
        return cost;
      }
      total += cost;
    }
    return 2 * total + (overload.variadic() ? 1 : 0);
  }

  private static int cost(Value value, TypeInfo wanted) {
    TypeInfo given = Values.typeOf(value.inspector());
    if (given.equals(wanted)) {
      return 0;
    }
    int cost = JavaTypes.cost(given, wanted);
    if (cost >= 0) {
      // Any number converts to text, but would rather stay a number.
      return 1 + cost + (Types.isText(wanted) && Types.isNumeric(given) ? 2 * IMPALA_COST : 0);
    }
    boolean textAsTime =
        Types.isText(given)
            && (wanted.equals(TypeInfoFactory.timestampTypeInfo)
                || wanted.equals(TypeInfoFactory.dateTypeInfo));
    return textAsTime || isSmallConstant(value, given, wanted) ? IMPALA_COST : -1;
  }

  /** In Impala, a whole number is written in the smallest type that holds it. */
  private static boolean isSmallConstant(Value value, TypeInfo given, TypeInfo wanted) {
    if (!Types.isIntegral(given)
        || !Types.isIntegral(wanted)
        || !(value.inspector() instanceof ConstantObjectInspector constant)
        || constant.getWritableConstantValue() == null) {
      return false;
    }
    long number =
        PrimitiveObjectInspectorUtils.getLong(
            constant.getWritableConstantValue(), (PrimitiveObjectInspector) constant);
    long sign = number >> (Types.bits(wanted) - 1);
    return sign == 0 || sign == -1;
  }
}
