package dev.skep.engine.builtin;

import static dev.skep.engine.builtin.Rendering.arguments;
import static dev.skep.engine.builtin.Rendering.lazy;
import static dev.skep.engine.builtin.Rendering.strict;

import dev.skep.engine.builtin.Renderings.Rule;
import dev.skep.engine.plan.Types;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFArray;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIndex;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFNamedStruct;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFSize;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFStruct;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Making arrays and structs, and looking into them. */
final class CollectionRenderings {
  private CollectionRenderings() {}

  static Map<Class<?>, Rule> rules() {
    return Map.of(
        GenericUDFArray.class, CollectionRenderings::array,
        GenericUDFStruct.class, call -> struct(call, 0, 1),
        GenericUDFNamedStruct.class, call -> struct(call, 1, 2),
        GenericUDFSize.class, CollectionRenderings::size,
        GenericUDFIndex.class, CollectionRenderings::element);
  }

  private static @Nullable Rendering array(Site call) {
    TypeInfo element = ((ListTypeInfo) call.result()).getListElementTypeInfo();
    return call.count() > 0 && call.all(element::equals)
        ? strict("list_value(" + arguments(0, call.count(), ", ") + ")")
        : null;
  }

  private static @Nullable Rendering struct(Site call, int first, int step) {
    StringJoiner fields = new StringJoiner(", ", "struct_pack(", ")");
    for (int argument = first; argument < call.count(); argument += step) {
      fields.add("f" + argument / step + " := $" + argument);
    }
    // DuckDB picks single fields out of a struct that it has just made, and skips the others.
    return call.count() == 0 ? null : lazy(fields.toString());
  }

  private static @Nullable Rendering size(Site call) {
    return Types.isPrimitive(call.type(0)) ? null : lazy("CAST(coalesce(len($0), -1) AS INTEGER)");
  }

  private static @Nullable Rendering element(Site call) {
    if (call.type(0) instanceof MapTypeInfo map) {
      TypeInfo key = map.getMapKeyTypeInfo();
      // Of entries with equal keys, a file's last one counts.
      return call.constant(1) != null
              && key.equals(call.type(1))
              && (call.isString(1) || Types.isIntegral(key))
          ? strict(
              "struct_extract(list_extract(list_filter($0, lambda entry: struct_extract(entry, 'k') = $1), -1), 'v')")
          : null;
    }

    return call.type(0) instanceof ListTypeInfo && call.whole(1) instanceof Long index && index >= 0
        ? strict("list_extract($0, " + (index + 1) + ")")
        : null;
  }
}
