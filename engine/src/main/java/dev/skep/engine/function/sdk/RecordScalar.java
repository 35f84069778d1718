package dev.skep.engine.function.sdk;

import com.trifacta.trifactaudfs.TrifactaUDF;
import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.sdk.JavaValues.Conversion;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** Adapts a record-style function, a {@link TrifactaUDF}. */
public final class RecordScalar extends JavaScalar {
  public RecordScalar(Origin origin) {
    super(origin, null);
  }

  public static Type resultOf(Class<?> type) {
    return JavaTypes.argument(type, TrifactaUDF.class, 0);
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) throws Exception {
    TrifactaUDF<?> udf = origin.newInstance(TrifactaUDF.class);
    Class<?>[] schema = udf.inputSchema();
    if (arguments.length < schema.length) {
      throw new UDFArgumentLengthException(
          name() + " takes " + schema.length + " inputs, but is given " + arguments.length);
    }
    Value[] inputs = new Value[schema.length];
    Conversion[] conversions = new Conversion[schema.length];
    List<@Nullable Object> constants = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      TypeInfo given = Values.typeOf(arguments[i].inspector());
      TypeInfo type = i < schema.length ? inputType(schema[i], given, i) : widened(given);
      Value value = Values.convert(arguments[i], Values.writableInspector(type));
      Conversion conversion = JavaValues.toJava(type, Object.class);
      if (i < schema.length) {
        inputs[i] = value;
        conversions[i] = conversion;
      } else if (ObjectInspectorUtils.isConstantObjectInspector(arguments[i].inspector())) {
        constants.add(conversion.applyOrNull(value.get()));
      } else {
        throw new UDFArgumentTypeException(
            i, "argument %d of %s goes to init, so it must be a constant".formatted(i + 1, name()));
      }
    }
    Type result = resultOf(implementation());
    TypeInfo type = JavaTypes.of(result);
    if (running) {
      origin.closeLater(udf::finish);
      udf.init(constants);
    }
    return new Bound(
        udf,
        inputs,
        conversions,
        JavaValues.fromJava(type, result),
        TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(type));
  }

  /** A schema names only List or Map, so the types inside come from the argument. */
  private TypeInfo inputType(Class<?> wanted, TypeInfo given, int position)
      throws UDFArgumentException {
    boolean list = List.class.isAssignableFrom(wanted);
    boolean nested = list || Map.class.isAssignableFrom(wanted);
    if (Types.isVoid(given)
        || wanted == Object.class
        || (nested && (list ? given instanceof ListTypeInfo : given instanceof MapTypeInfo))) {
      return widened(given);
    }
    if (!nested && JavaTypes.cost(given, JavaTypes.of(wanted)) >= 0) {
      return JavaTypes.of(wanted);
    }
    String name = !nested ? JavaTypes.of(wanted).getTypeName() : list ? "array" : "map";
    throw new UDFArgumentTypeException(
        position,
        "argument %d of %s must be of type %s, not %s"
            .formatted(position + 1, name(), name, given));
  }

  /** The nearest type made of Boolean, Long, Double and String. */
  private static TypeInfo widened(TypeInfo type) throws UDFArgumentException {
    if (type instanceof ListTypeInfo list) {
      return TypeInfoFactory.getListTypeInfo(widened(list.getListElementTypeInfo()));
    }
    if (type instanceof MapTypeInfo map) {
      return TypeInfoFactory.getMapTypeInfo(
          widened(map.getMapKeyTypeInfo()), widened(map.getMapValueTypeInfo()));
    }
    if (!Types.isPrimitive(type)) {
      throw new UDFArgumentException("a record-style function cannot take " + type);
    }
    if (Types.isNumeric(type)) {
      return Types.isIntegral(type) ? TypeInfoFactory.longTypeInfo : TypeInfoFactory.doubleTypeInfo;
    }
    return type.equals(TypeInfoFactory.booleanTypeInfo) ? type : TypeInfoFactory.stringTypeInfo;
  }

  private record Bound(
      TrifactaUDF<?> udf,
      Value[] inputs,
      Conversion[] conversions,
      Conversion result,
      ObjectInspector inspector)
      implements Instance {
    @Override
    public @Nullable Object evaluate() throws IOException, ReflectiveOperationException {
      List<@Nullable Object> row = new ArrayList<>(inputs.length);
      for (int i = 0; i < inputs.length; i++) {
        row.add(conversions[i].applyOrNull(inputs[i].get()));
      }
      return result.applyOrNull(udf.exec(row));
    }
  }
}
