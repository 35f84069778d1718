package dev.skep.engine.function.sdk;

import com.google.common.primitives.Primitives;
import dev.skep.engine.function.call.CallHandles;
import dev.skep.engine.function.call.Invocation;
import dev.skep.engine.function.sdk.JavaValues.Conversion;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.sdk.Scalar;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.UndeclaredThrowableException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.HiveDecimalUtils;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** The overload of an SDK function that fits a call, ready to be called on the current row. */
public final class SdkCall {
  /** Any fixed type that fits is better than a parameter that takes everything. */
  private static final int OPEN_COST = 1000;

  private final SdkDefinition definition;
  private final Method method;
  private final List<TypeInfo> types;
  private final Invocation invocation;

  SdkCall(SdkDefinition definition, Value[] given)
      throws UDFArgumentException, ReflectiveOperationException {
    this.definition = definition;
    List<TypeInfo> givenTypes =
        Arrays.stream(given).map(each -> Values.typeOf(each.inspector())).toList();
    method = choose(definition, givenTypes);
    types = Objects.requireNonNull(parameterTypes(method, givenTypes));
    Value[] parameters = new Value[given.length];
    BitSet required = new BitSet();
    for (int i = 0; i < given.length; i++) {
      Class<?> raw = method.getParameterTypes()[i];
      parameters[i] = Values.convert(given[i], Values.writableInspector(types.get(i)));
      // The invocation takes numbers out of their writables itself.
      if (!CallHandles.isHeld(Primitives.unwrap(raw))) {
        Conversion toJava = JavaValues.toJava(types.get(i), method.getGenericParameterTypes()[i]);
        parameters[i] =
            Specialized.create(
                Value.class, Argument.class, new Value[] {given[i]}, parameters[i], toJava);
      }
      required.set(i, raw.isPrimitive() || !definition.acceptsNull());
    }
    invocation = Invocation.of(method, parameters, required);
  }

  Method method() {
    return method;
  }

  /** Gives NULL without a call where a NULL among the arguments decides it. */
  Invocation invocation() {
    return invocation;
  }

  /** The SQL type of a result of this Java type. */
  TypeInfo resultType(Type result) throws UDFArgumentException {
    int sameVariable = Arrays.asList(method.getGenericParameterTypes()).indexOf(result);
    if (result instanceof TypeVariable<?> && sameVariable >= 0) {
      return types.get(sameVariable);
    }
    if (result != BigDecimal.class) {
      return JavaTypes.of(result);
    }
    return definition.decimalType().equals(Scalar.FIRST_ARGUMENT)
        ? types.getFirst()
        : TypeInfoUtils.getTypeInfoFromTypeString(definition.decimalType());
  }

  private static Method choose(SdkDefinition definition, List<TypeInfo> given)
      throws UDFArgumentException {
    Method best = null;
    int least = Integer.MAX_VALUE;
    for (Method overload : definition.overloads()) {
      List<TypeInfo> wanted = parameterTypes(overload, given);
      int cost = wanted == null ? -1 : JavaTypes.cost(given, wanted);
      long open =
          Arrays.stream(overload.getGenericParameterTypes()).filter(JavaTypes::isOpen).count();
      if (cost >= 0 && cost + open * OPEN_COST < least) {
        least = cost + (int) open * OPEN_COST;
        best = overload;
      }
    }
    if (best == null) {
      List<String> choices = new ArrayList<>();
      for (Method overload : definition.overloads()) {
        choices.add(definition.name() + "(" + String.join(", ", parameterNames(overload)) + ")");
      }
      throw new UDFArgumentException(
          "No matching method for (%s). Possible choices: %s"
              .formatted(
                  given.stream().map(TypeInfo::getTypeName).collect(Collectors.joining(", ")),
                  String.join("  ", choices)));
    }
    return best;
  }

  public static List<String> parameterNames(Method overload) throws UDFArgumentException {
    List<String> names = new ArrayList<>();
    for (Type type : overload.getGenericParameterTypes()) {
      names.add(typeName(type));
    }
    return names;
  }

  public static String typeName(Type type) throws UDFArgumentException {
    return JavaTypes.isOpen(type)
        ? "any"
        : type == BigDecimal.class ? "decimal" : JavaTypes.of(type).getTypeName();
  }

  /** The types that the arguments would be converted to, or null if they cannot fit. */
  private static @Nullable List<TypeInfo> parameterTypes(Method overload, List<TypeInfo> given)
      throws UDFArgumentException {
    Type[] declared = overload.getGenericParameterTypes();
    if (declared.length != given.size()) {
      return null;
    }
    List<TypeInfo> types = new ArrayList<>();
    for (int i = 0; i < declared.length; i++) {
      TypeInfo own = given.get(i);
      if (declared[i] instanceof TypeVariable<?>) {
        own = shared(declared[i], declared, given);
      } else if (declared[i] == BigDecimal.class && Types.isNumeric(own)) {
        own = HiveDecimalUtils.getDecimalTypeForPrimitiveCategory((PrimitiveTypeInfo) own);
      } else if (declared[i] != Object.class) {
        own = JavaTypes.of(declared[i]);
      }
      if (own == null) {
        return null;
      }
      types.add(own);
    }
    return types;
  }

  /** The common type of all arguments whose parameters have this type variable. */
  private static @Nullable TypeInfo shared(Type variable, Type[] declared, List<TypeInfo> given) {
    TypeInfo common = TypeInfoFactory.voidTypeInfo;
    for (int i = 0; i < declared.length && common != null; i++) {
      TypeInfo type = given.get(i);
      if (declared[i].equals(variable) && !Types.isVoid(type)) {
        common = Types.isVoid(common) ? type : FunctionRegistry.getCommonClass(common, type);
      }
    }
    return common;
  }

  /** An argument as one of Java's own types. */
  static final class Argument extends Value {
    private final Value source;
    private final Conversion toJava;

    Argument(Value source, Conversion toJava) {
      super(PrimitiveObjectInspectorFactory.javaVoidObjectInspector);
      this.source = source;
      this.toJava = toJava;
    }

    @Override
    public @Nullable Object get() {
      Object value = source.get();
      try {
        return value == null ? null : toJava.apply(value);
      } catch (ReflectiveOperationException e) {
        throw new UndeclaredThrowableException(e);
      }
    }
  }
}
