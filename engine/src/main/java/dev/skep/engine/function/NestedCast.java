package dev.skep.engine.function;

import dev.skep.engine.value.Values;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.VoidObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Converts an array, map or struct to another of the same shape, element by element. */
final class NestedCast extends GenericUDF {
  private final TypeInfo target;
  private @Nullable Converter converter;

  NestedCast(TypeInfo target) {
    this.target = target;
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    ObjectInspector result = Values.writableInspector(target);
    if (!(arguments[0] instanceof VoidObjectInspector)) {
      converter = ObjectInspectorConverters.getConverter(arguments[0], result);
    }
    return result;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    return converter == null ? null : converter.convert(arguments[0].get());
  }

  @Override
  public String getDisplayString(String[] children) {
    return "CAST(" + children[0] + " AS " + target + ")";
  }
}
