package dev.skep.engine.function.hive;

import static dev.skep.engine.loader.legacy.SqlFields.inspectorOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Primitives;
import com.google.common.reflect.TypeToken;
import dev.skep.engine.function.call.CallHandles;
import dev.skep.engine.function.call.Invocation;
import dev.skep.engine.loader.legacy.LegacyInspectors;
import dev.skep.engine.value.Decimals;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.engine.value.Values.Held;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.WritableStringObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/**
 * Binds the plain Java methods of Hive's old-style functions, converting values to their
 * parameters' types as Hive does. Numbers travel in reused writables, so a call allocates nothing
 * of its own.
 */
final class PlainMethods {
  private PlainMethods() {}

  static Invocation bind(Method method, Value[] arguments)
      throws UDFArgumentLengthException, ReflectiveOperationException {
    Invocation call = Invocation.of(method, parameters(method, arguments), new BitSet());
    Class<?> result = method.getReturnType();
    return result == HiveDecimal.class || result == HiveDecimalWritable.class
        ? Specialized.create(Invocation.class, DecimalResult.class, arguments, call)
        : call;
  }

  static ObjectInspector resultInspector(Method method) {
    Class<?> result = method.getReturnType();
    return LegacyInspectors.tolerant(
        inspectorOf(
            CallHandles.isHeld(result)
                ? CallHandles.writableOf(result)
                : method.getGenericReturnType()));
  }

  private static Value[] parameters(Method method, Value[] arguments)
      throws UDFArgumentLengthException {
    Type[] types = method.getGenericParameterTypes();
    // Hive takes any trailing array for a variable number of arguments.
    Type element =
        types.length == 0 ? null : TypeInfoUtils.getArrayElementType(types[types.length - 1]);
    if (element == byte.class) {
      element = null;
    }
    int fixed = element == null ? types.length : types.length - 1;
    if (element == null ? arguments.length != fixed : arguments.length < fixed) {
      throw new UDFArgumentLengthException(
          method + " requires " + fixed + " arguments but " + arguments.length + " are passed in.");
    }
    Value[] parameters = new Value[types.length];
    for (int i = 0; i < fixed; i++) {
      parameters[i] =
          types[i] instanceof Class<?> type && CallHandles.isHeld(Primitives.unwrap(type))
              ? Values.convert(arguments[i], inspectorOf(CallHandles.writableOf(type)))
              : convert(arguments[i], types[i]);
    }
    if (element != null) {
      parameters[fixed] = new Rest(Arrays.copyOfRange(arguments, fixed, arguments.length), element);
    }
    return parameters;
  }

  private static Value convert(Value argument, Type type) {
    if (type == String.class && argument.inspector() instanceof WritableStringObjectInspector) {
      Value decoded =
          Specialized.create(Value.class, Decoded.class, new Value[] {argument}, argument);
      return argument instanceof Held
              && ObjectInspectorUtils.isConstantObjectInspector(argument.inspector())
          ? new Held(decoded.inspector(), decoded.get())
          : decoded;
    }
    return Values.convert(
        argument,
        type == Object.class
            ? ObjectInspectorUtils.getStandardObjectInspector(
                argument.inspector(), ObjectInspectorCopyOption.JAVA)
            : Decimals.unbounded(inspectorOf(type)));
  }

  static final class DecimalResult extends Invocation {
    private final Invocation call;

    DecimalResult(Invocation call) {
      this.call = call;
    }

    @Override
    public @Nullable Object invoke(@Nullable Object target) throws Throwable {
      Object value = call.invoke(target);
      // A writable that is not set stands for NULL.
      if (value != null && !(value instanceof HiveDecimalWritable writable && !writable.isSet())) {
        var _ = Decimals.result(value, TypeInfoFactory.decimalTypeInfo);
      }
      return value;
    }
  }

  /** Several times faster than the converter, which calls {@link Text#toString}. */
  static final class Decoded extends Value {
    private final Value source;

    Decoded(Value source) {
      super(PrimitiveObjectInspectorFactory.javaStringObjectInspector);
      this.source = source;
    }

    @Override
    public @Nullable Object get() {
      Text text = (Text) source.get();
      return text == null ? null : new String(text.getBytes(), 0, text.getLength(), UTF_8);
    }
  }

  /** The array of a variable number of arguments. */
  private static final class Rest extends Value {
    private final Value[] elements;
    private final Object array;

    Rest(Value[] arguments, Type element) {
      super(PrimitiveObjectInspectorFactory.javaVoidObjectInspector);
      elements = Arrays.stream(arguments).map(a -> convert(a, element)).toArray(Value[]::new);
      array = Array.newInstance(TypeToken.of(element).getRawType(), arguments.length);
    }

    @Override
    @SuppressWarnings(
        "PatternMatchingInstanceof") // A pattern cannot say that elements may be null.
    public Object get() {
      for (int i = 0; i < elements.length; i++) {
        if (array instanceof Object[]) {
          @Nullable Object[] objects = (Object[]) array;
          objects[i] = elements[i].get();
        } else {
          Array.set(array, i, elements[i].get());
        }
      }
      return array;
    }
  }
}
