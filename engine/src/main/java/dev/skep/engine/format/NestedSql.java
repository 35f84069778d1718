package dev.skep.engine.format;

import dev.skep.engine.builtin.DuckTypes;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** SQL that takes lists, maps and structs apart, and builds them again from converted parts. */
public final class NestedSql {
  private NestedSql() {}

  public static String nullOf(TypeInfo type) {
    return "CAST(NULL AS " + DuckTypes.sql(type) + ")";
  }

  /** The name for an element of a list that lies within so many other lists. */
  public static String element(int depth) {
    return "e" + depth;
  }

  public static String transform(String list, String element, String converted) {
    return converted.equals(element)
        ? list
        : "list_transform(" + list + ", lambda " + element + ": " + converted + ")";
  }

  public static String field(String struct, int index) {
    return "struct_extract_at(" + struct + ", " + (index + 1) + ")";
  }

  public static String entry(String key, String value) {
    return "struct_pack(k := " + key + ", v := " + value + ")";
  }

  /** A struct of these fields, or NULL where the original is. */
  public static String struct(String original, List<String> fields) {
    var packed = new StringJoiner(", ", "struct_pack(", ")");
    for (int i = 0; i < fields.size(); i++) {
      packed.add("f" + i + " := " + fields.get(i));
    }
    return "CASE WHEN " + original + " IS NOT NULL THEN " + packed + " END";
  }

  /** The position of a name in a list, in any letter case, or -1. */
  public static int indexOf(List<String> names, String name) {
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }
}
