package dev.skep.engine.function.sdk;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.sdk.Aggregate;
import dev.skep.sdk.Scalar;
import dev.skep.sdk.Table;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;

/**
 * A function that a class declares with one of the SDK's annotations.
 *
 * @param overloads the methods that take its arguments
 * @param decimalType the type of a BigDecimal result
 */
public record SdkDefinition(
    String name,
    FunctionInfo.Kind kind,
    String description,
    List<Method> overloads,
    String decimalType,
    boolean acceptsNull,
    boolean deterministic) {
  private static final String ANY_DECIMAL = "decimal(38,18)";
  private static final ClassValue<List<SdkDefinition>> DECLARED =
      new ClassValue<>() {
        @Override
        protected List<SdkDefinition> computeValue(Class<?> type) {
          return read(type);
        }
      };

  /** The class's functions, by name. */
  public static List<SdkDefinition> in(Class<?> type) {
    return DECLARED.get(type);
  }

  /** The class's only function, or else the one that is called like the SQL function. */
  public static SdkDefinition of(Class<?> type, String function) {
    List<SdkDefinition> all = in(type);
    String name = FunctionDefinition.unversioned(function.substring(function.indexOf('.') + 1));
    return all.stream()
        .filter(each -> all.size() == 1 || each.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.INVALID_OPERATION,
                    "Class %s holds several functions, so the name must be one of %s"
                        .formatted(
                            type.getName(), all.stream().map(SdkDefinition::name).toList())));
  }

  private static List<SdkDefinition> read(Class<?> type) {
    Map<String, SdkDefinition> found = new TreeMap<>();
    List<SdkDefinition> all = new ArrayList<>();
    if (type.getAnnotation(Aggregate.class) instanceof Aggregate aggregate) {
      all.add(
          new SdkDefinition(
              lower(aggregate.name()),
              FunctionInfo.Kind.AGGREGATE,
              aggregate.description(),
              methods(type, "add"),
              aggregate.returns(),
              false,
              true));
    }
    for (Method method : type.getMethods()) {
      if (method.getAnnotation(Scalar.class) instanceof Scalar scalar) {
        all.add(
            new SdkDefinition(
                lower(scalar.name()),
                FunctionInfo.Kind.SCALAR,
                scalar.description(),
                methods(type, method.getName()),
                scalar.returns(),
                scalar.acceptsNull(),
                scalar.deterministic()));
      } else if (method.getAnnotation(Table.class) instanceof Table table) {
        all.add(
            new SdkDefinition(
                lower(table.name()),
                FunctionInfo.Kind.TABLE,
                table.description(),
                methods(type, method.getName()),
                ANY_DECIMAL,
                false,
                true));
      }
    }
    for (SdkDefinition each : all) {
      SdkDefinition other = found.put(each.name(), each);
      if (other != null && !other.equals(each)) {
        throw new SkepException(
            ErrorCode.INVALID_OPERATION,
            "Class %s declares %s twice. Annotate one method, and give its overloads the same Java name"
                .formatted(type.getName(), each.name()));
      }
    }
    return List.copyOf(found.values());
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static List<Method> methods(Class<?> type, String name) {
    return Arrays.stream(type.getMethods())
        .filter(method -> method.getName().equals(name) && !method.isBridge())
        .sorted(Comparator.comparing(Method::toGenericString))
        .toList();
  }

  /** The method that gives the result, where this overload takes the arguments. */
  public Method resultMethod(Class<?> type, Method overload) throws UDFArgumentException {
    return kind == FunctionInfo.Kind.AGGREGATE ? only(type, "result", 0) : overload;
  }

  static Method only(Class<?> type, String name, int parameters) throws UDFArgumentException {
    return methods(type, name).stream()
        .filter(method -> method.getParameterCount() == parameters)
        .findFirst()
        .orElseThrow(
            () -> new UDFArgumentException(type.getName() + " has no public method " + name));
  }

  /** The Java type of its value, or of one of its rows. */
  public Type resultType(Method result) throws UDFArgumentException {
    Type type = result.getGenericReturnType();
    if (kind != FunctionInfo.Kind.TABLE) {
      return type;
    }
    for (Class<?> rows : List.of(Iterable.class, Iterator.class, Stream.class)) {
      if (rows.isAssignableFrom(result.getReturnType())) {
        return JavaTypes.argument(type, rows, 0);
      }
    }
    throw new UDFArgumentException(
        result.getName() + " must return an Iterable, an Iterator or a Stream");
  }
}
