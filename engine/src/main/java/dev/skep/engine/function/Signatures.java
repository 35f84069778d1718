package dev.skep.engine.function;

import com.trifacta.trifactaudfs.TrifactaUDF;
import dev.skep.engine.function.sdk.JavaTypes;
import dev.skep.engine.function.sdk.RecordScalar;
import dev.skep.engine.function.sdk.SdkCall;
import dev.skep.engine.function.sdk.SdkDefinition;
import dev.skep.protocol.function.Signature;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;

/** The overloads that a function's class shows without being called. */
final class Signatures {
  private static final String ANY = "any";

  private Signatures() {}

  static List<Signature> ofSdk(SdkDefinition definition, Class<?> type)
      throws UDFArgumentException {
    List<Signature> signatures = new ArrayList<>();
    for (Method overload : definition.overloads()) {
      Type result = definition.resultType(definition.resultMethod(type, overload));
      boolean fixedDecimal = result == BigDecimal.class && definition.decimalType().contains("(");
      signatures.add(
          new Signature(
              SdkCall.parameterNames(overload),
              fixedDecimal ? definition.decimalType() : SdkCall.typeName(result)));
    }
    return signatures;
  }

  /** Of a plain UDF's {@code evaluate} methods. */
  static List<Signature> ofPlain(Class<?> type) {
    return SdkDefinition.methods(type, "evaluate").stream()
        .map(method -> new Signature(parameters(method), name(method.getGenericReturnType())))
        .distinct()
        .toList();
  }

  /** Its inputs only, since nothing says which constants it takes after them. */
  static List<Signature> ofRecord(TrifactaUDF<?> function) {
    List<String> inputs = new ArrayList<>();
    for (Class<?> input : function.inputSchema()) {
      inputs.add(name(input));
    }
    return List.of(new Signature(inputs, name(RecordScalar.resultOf(function.getClass()))));
  }

  private static List<String> parameters(Method method) {
    List<String> names = new ArrayList<>();
    for (Type parameter : method.getGenericParameterTypes()) {
      Class<?> raw = JavaTypes.raw(parameter);
      boolean repeats = raw.isArray() && raw != byte[].class;
      names.add(repeats ? name(raw.getComponentType()) + "..." : name(parameter));
    }
    return names;
  }

  private static String name(Type type) {
    Class<?> raw = JavaTypes.raw(type);
    if (PrimitiveObjectInspectorUtils.isPrimitiveJava(raw)) {
      return PrimitiveObjectInspectorUtils.getTypeEntryFromPrimitiveJava(raw).typeName;
    }
    if (PrimitiveObjectInspectorUtils.isPrimitiveWritableClass(raw)) {
      return PrimitiveObjectInspectorUtils.getTypeEntryFromPrimitiveWritableClass(raw).typeName;
    }
    if (raw == Object.class) {
      return ANY;
    }
    if (List.class.isAssignableFrom(raw)) {
      return "array<" + name(JavaTypes.argument(type, List.class, 0)) + ">";
    }
    if (Map.class.isAssignableFrom(raw)) {
      return "map<%s,%s>"
          .formatted(
              name(JavaTypes.argument(type, Map.class, 0)),
              name(JavaTypes.argument(type, Map.class, 1)));
    }
    return "struct";
  }
}
