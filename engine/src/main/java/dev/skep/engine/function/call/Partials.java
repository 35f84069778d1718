package dev.skep.engine.function.call;

import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.engine.value.Values.Held;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.ByteArrayRef;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryFactory;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryStruct;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/**
 * Carries partial results between evaluators as Hive's shuffle does, in LazyBinary form. Some
 * evaluators cast to its classes, and bytes can be merged any number of times without changing.
 */
public final class Partials {
  /** The inspector of partial results that never change, and so travel unpacked. */
  public static final ObjectInspector AS_THEY_ARE =
      ObjectInspectorFactory.getStandardStructObjectInspector(
          List.of("skep_state"), List.of(PrimitiveObjectInspectorFactory.javaVoidObjectInspector));

  private final boolean packs;
  private final List<ObjectInspector> fields;
  private final ObjectInspector rowInspector;
  private final Held current;
  private final ByteStream.Output buffer = new ByteStream.Output();

  public Partials(ObjectInspector partial) {
    TypeInfo type = Values.typeOf(partial);
    packs = !AS_THEY_ARE.equals(partial);
    fields = List.of(partial);
    rowInspector =
        LazyBinaryUtils.getLazyBinaryObjectInspectorFromTypeInfo(
            TypeInfoFactory.getStructTypeInfo(List.of("partial"), List.of(type)));
    current = new Held(LazyBinaryUtils.getLazyBinaryObjectInspectorFromTypeInfo(type), null);
  }

  public Object pack(@Nullable Object partial) throws SerDeException {
    if (!packs) {
      return Objects.requireNonNull(partial);
    }
    buffer.reset();
    LazyBinarySerDe.serializeStruct(buffer, new @Nullable Object[] {partial}, fields);
    return buffer.toByteArray();
  }

  /** The partial result last unpacked. */
  public Value current() {
    return current;
  }

  /** Unpacks into new objects, which {@code merge} may keep. */
  public void unpack(Object piece) {
    if (!packs) {
      current.set(piece);
      return;
    }
    byte[] packed = (byte[]) piece;
    LazyBinaryStruct row =
        (LazyBinaryStruct) LazyBinaryFactory.createLazyBinaryObject(rowInspector);
    ByteArrayRef bytes = new ByteArrayRef();
    bytes.setData(packed);
    row.init(bytes, 0, packed.length);
    current.set(row.getField(0));
  }
}
