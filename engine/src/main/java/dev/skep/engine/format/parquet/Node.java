package dev.skep.engine.format.parquet;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.*;

import com.google.common.collect.Lists;
import dev.skep.engine.format.FieldId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A column of a Parquet file, or a group of them. */
record Node(SchemaElement element, List<Node> children) {
  static final int MAX_PRECISION = 38;
  private static final int MAX_DEPTH = 200;

  /** Takes a group and all within it from a footer's list. */
  static Node read(Iterator<SchemaElement> elements, int depth) throws IOException {
    if (depth > MAX_DEPTH || !elements.hasNext()) {
      throw new IOException("its schema is damaged");
    }
    SchemaElement element = elements.next();
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(read(elements, depth + 1));
    }
    return new Node(element, children);
  }

  String name() {
    return Objects.requireNonNull(element.getName());
  }

  /** The position of the child with this number or else this name, or -1. */
  int find(@Nullable FieldId id, String name) {
    return FieldId.find(
        id,
        name,
        Lists.transform(
            children,
            child -> child.element.isSetField_id() ? child.element.getField_id() : FieldId.NONE),
        Lists.transform(children, Node::name));
  }

  /** How many column chunks it has in a row group. */
  int leaves() {
    return children.isEmpty() ? 1 : children.stream().mapToInt(Node::leaves).sum();
  }

  boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  boolean is(ConvertedType annotation) {
    return element.getConverted_type() == annotation;
  }

  boolean is(LogicalType._Fields annotation) {
    return element.getLogicalType() instanceof LogicalType logical
        && logical.getSetField() == annotation;
  }

  boolean isList() {
    return is(ConvertedType.LIST) || is(LogicalType._Fields.LIST);
  }

  boolean isMap() {
    return is(ConvertedType.MAP) || is(ConvertedType.MAP_KEY_VALUE) || is(LogicalType._Fields.MAP);
  }

  /** Whether a list's repeated child is itself the element, by the format's rules for old files. */
  boolean hasTwoLevels() {
    Node repeated = children.getFirst();
    return repeated.children.size() != 1
        || repeated.children.getFirst().isRepeated()
        || repeated.name().equals("array")
        || repeated.name().equals(name() + "_tuple");
  }

  /** Whether all of it is in the forms that writers use today, on whose meaning readers agree. */
  boolean isUsual() {
    if (children.isEmpty()) {
      return !hasOddAnnotation() && element.getPrecision() <= MAX_PRECISION;
    }
    Node first = children.getFirst();
    if (isList() || isMap()) {
      return children.size() == 1
          && first.isRepeated()
          && (isList()
              ? !hasTwoLevels() && !first.name().endsWith("_tuple")
              : is(ConvertedType.MAP) && first.children.size() == 2)
          && first.hasUsualChildren();
    }
    return !element.isSetLogicalType() && hasUsualChildren();
  }

  boolean hasUsualChildren() {
    return children.stream().allMatch(child -> !child.isRepeated() && child.isUsual());
  }

  /** Whether it is marked as something for which Hive has no type, and so gives its bare values. */
  boolean hasOddAnnotation() {
    return annotatedType() == null && (element.isSetConverted_type() || element.isSetLogicalType());
  }

  /** The type of Hive's that holds a leaf's values without loss. */
  TypeInfo type() {
    return annotatedType() instanceof TypeInfo annotated
        ? annotated
        : switch (Objects.requireNonNullElse(element.getType(), Type.BYTE_ARRAY)) {
          case BOOLEAN -> booleanTypeInfo;
          case INT32 -> intTypeInfo;
          case INT64 -> longTypeInfo;
          case FLOAT -> floatTypeInfo;
          case DOUBLE -> doubleTypeInfo;
          case INT96 -> timestampTypeInfo;
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> binaryTypeInfo;
        };
  }

  boolean isUnsigned() {
    return element.getConverted_type() instanceof ConvertedType annotation
        && annotation.name().startsWith("UINT");
  }

  private @Nullable TypeInfo annotatedType() {
    if (is(LogicalType._Fields.TIMESTAMP)) {
      return timestampTypeInfo;
    } else if (is(LogicalType._Fields.FLOAT16)) {
      return floatTypeInfo;
    } else if (is(LogicalType._Fields.UUID) || is(LogicalType._Fields.STRING)) {
      return stringTypeInfo;
    } else if (is(LogicalType._Fields.UNKNOWN)) {
      return voidTypeInfo;
    }
    return switch (element.getConverted_type()) {
      case UTF8, ENUM, JSON -> stringTypeInfo;
      case INT_8 -> byteTypeInfo;
      case INT_16, UINT_8 -> shortTypeInfo;
      case INT_32, UINT_16 -> intTypeInfo;
      case INT_64, UINT_32 -> longTypeInfo;
      case UINT_64 -> getDecimalTypeInfo(20, 0);
      case DECIMAL ->
          getDecimalTypeInfo(Math.min(MAX_PRECISION, element.getPrecision()), element.getScale());
      case DATE -> dateTypeInfo;
      case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> timestampTypeInfo;
      case null, default -> null;
    };
  }
}
