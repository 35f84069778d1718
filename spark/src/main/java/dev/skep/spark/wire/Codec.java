package dev.skep.spark.wire;

import dev.skep.engine.plan.Expr;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TimestampLocalTZTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/**
 * Java's serialization, extended to any record and to Hive's constants, so that the plan needs no
 * second description. Both ends run the same jars, for the same user.
 */
public final class Codec {
  private record Parts(Class<?> type, @Nullable Object[] components) implements Serializable {}

  private record Constant(TypeInfo type, byte[] value) implements Serializable {}

  private Codec() {}

  public static byte[] encode(Object value) {
    return encode(value, UnaryOperator.identity());
  }

  /**
   * @param substitute gives a record for each object that cannot travel as it is
   */
  public static byte[] encode(Object value, UnaryOperator<Object> substitute) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new Writer(bytes, substitute)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new IllegalStateException("the plan cannot be sent to Spark", e);
    }
    return bytes.toByteArray();
  }

  public static <T> T decode(byte[] bytes, Class<T> type) {
    return decode(bytes, type, UnaryOperator.identity());
  }

  public static <T> T decode(byte[] bytes, Class<T> type, UnaryOperator<Object> restore) {
    try (var in = new Reader(new ByteArrayInputStream(bytes), restore)) {
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("a message of Spark's cannot be read", e);
    }
  }

  private static ObjectInspector inspector(TypeInfo type) {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
  }

  private static final class Writer extends ObjectOutputStream {
    private final UnaryOperator<Object> substitute;

    Writer(OutputStream out, UnaryOperator<Object> substitute) throws IOException {
      super(out);
      this.substitute = substitute;
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object original) throws IOException {
      return switch (substitute.apply(original)) {
        case Serializable same -> same;
        case Expr.Literal literal -> {
          var bytes = new ByteArrayOutputStream();
          ValueBytes.write(new DataOutputStream(bytes), literal.value(), inspector(literal.type()));
          yield new Constant(literal.type(), bytes.toByteArray());
        }
        case Record record -> parts(record);
        case List<?> view -> new ArrayList<>(view);
        case Set<?> view -> new LinkedHashSet<>(view);
        case Map<?, ?> view -> new LinkedHashMap<>(view);
        case Object other -> other;
      };
    }

    private static Parts parts(Record record) throws IOException {
      RecordComponent[] components = record.getClass().getRecordComponents();
      @Nullable Object[] values = new Object[components.length];
      try {
        for (int i = 0; i < values.length; i++) {
          values[i] = components[i].getAccessor().invoke(record);
        }
      } catch (ReflectiveOperationException e) {
        throw new IOException(e);
      }
      return new Parts(record.getClass(), values);
    }
  }

  private static final class Reader extends ObjectInputStream {
    private final UnaryOperator<Object> restore;

    Reader(InputStream in, UnaryOperator<Object> restore) throws IOException {
      super(in);
      this.restore = restore;
      enableResolveObject(true);
    }

    @Override
    protected Object resolveObject(Object read) throws IOException {
      return switch (read) {
        case Parts parts -> restore.apply(assemble(parts));
        case Constant(TypeInfo type, byte[] value) ->
            new Expr.Literal(
                type,
                ValueBytes.read(
                    new DataInputStream(new ByteArrayInputStream(value)), inspector(type)));
        // Hive compares types by identity in places.
        case TimestampLocalTZTypeInfo zoned ->
            TypeInfoFactory.getTimestampTZTypeInfo(zoned.timeZone());
        case PrimitiveTypeInfo type -> TypeInfoFactory.getPrimitiveTypeInfo(type.getTypeName());
        default -> read;
      };
    }

    private static Object assemble(Parts parts) throws IOException {
      Class<?>[] types =
          Arrays.stream(parts.type().getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new);
      try {
        return parts.type().getConstructor(types).newInstance(parts.components());
      } catch (ReflectiveOperationException e) {
        throw new IOException(e);
      }
    }
  }
}
