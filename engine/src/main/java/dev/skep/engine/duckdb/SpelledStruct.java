package dev.skep.engine.duckdb;

import dev.skep.engine.value.Values;
import java.util.List;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StandardListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StandardMapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StandardStructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Hive's standard inspector of a struct, but it keeps the letter case of the fields. */
final class SpelledStruct extends StandardStructObjectInspector {
  private SpelledStruct(List<String> names, List<ObjectInspector> inspectors) {
    super(names, inspectors);
    fields.replaceAll(field -> new Spelled(field, names.get(field.getFieldID())));
  }

  /** The writable inspector of a type, with this class for the structs in it. */
  static ObjectInspector inspector(TypeInfo type) {
    if (type.getTypeName().chars().noneMatch(Character::isUpperCase)) {
      return Values.writableInspector(type);
    }
    // Not through Hive's factory, which would keep every inspector for ever.
    return switch (type) {
      case StructTypeInfo struct ->
          new SpelledStruct(
              struct.getAllStructFieldNames(),
              struct.getAllStructFieldTypeInfos().stream().map(SpelledStruct::inspector).toList());
      case ListTypeInfo list ->
          new StandardListObjectInspector(inspector(list.getListElementTypeInfo())) {};
      case MapTypeInfo map ->
          new StandardMapObjectInspector(
              inspector(map.getMapKeyTypeInfo()), inspector(map.getMapValueTypeInfo())) {};
      default -> Values.writableInspector(type);
    };
  }

  private static final class Spelled extends MyField {
    Spelled(MyField field, String name) {
      super(field.getFieldID(), name, field.getFieldObjectInspector());
      fieldName = name;
    }
  }
}
