package dev.skep.engine.value;

import dev.skep.engine.plan.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.StandardListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StandardMapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StandardStructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** The nodes of an expression that call no function. */
public final class Values {
  private Values() {}

  public static ObjectInspector writableInspector(TypeInfo type) {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
  }

  public static TypeInfo typeOf(ObjectInspector inspector) {
    return TypeInfoUtils.getTypeInfoFromObjectInspector(inspector);
  }

  public static ObjectInspector[] inspectors(Value[] values) {
    return Arrays.stream(values).map(Value::inspector).toArray(ObjectInspector[]::new);
  }

  /** The inspector with others for what its standard lists, maps and structs hold. */
  public static ObjectInspector replaceLeaves(
      ObjectInspector inspector, UnaryOperator<ObjectInspector> replacement) {
    UnaryOperator<ObjectInspector> deep = part -> replaceLeaves(part, replacement);
    Class<?> kind = inspector == null ? Void.class : inspector.getClass();
    // Subclasses hold constants or other layouts. The factory gives equal parts the same inspector.
    return switch (inspector) {
      case StandardListObjectInspector list when kind == StandardListObjectInspector.class ->
          ObjectInspectorFactory.getStandardListObjectInspector(
              deep.apply(list.getListElementObjectInspector()));
      case StandardMapObjectInspector map when kind == StandardMapObjectInspector.class ->
          ObjectInspectorFactory.getStandardMapObjectInspector(
              deep.apply(map.getMapKeyObjectInspector()),
              deep.apply(map.getMapValueObjectInspector()));
      case StandardStructObjectInspector struct
          when kind == StandardStructObjectInspector.class -> {
        List<? extends StructField> fields = struct.getAllStructFieldRefs();
        List<ObjectInspector> given =
            fields.stream().map(StructField::getFieldObjectInspector).toList();
        List<ObjectInspector> replaced = given.stream().map(deep).toList();
        yield replaced.equals(given)
            ? struct
            : ObjectInspectorFactory.getStandardStructObjectInspector(
                fields.stream().map(StructField::getFieldName).toList(), replaced);
      }
      case null, default -> replacement.apply(inspector);
    };
  }

  /** A standard writable object that shares nothing with the value. */
  public static @Nullable Object copy(@Nullable Object value, ObjectInspector inspector) {
    return ObjectInspectorUtils.copyToStandardObject(
        value, inspector, ObjectInspectorCopyOption.WRITABLE);
  }

  /** Holds a copy, since a function may change its arguments. */
  public static Value constant(Expr.Literal literal) {
    ObjectInspector plain = writableInspector(literal.type());
    Object copy = copy(literal.value(), plain);
    if (!ObjectInspectorUtils.supportsConstantObjectInspector(plain)) {
      return new Held(plain, copy);
    }
    ConstantObjectInspector constant = ObjectInspectorUtils.getConstantObjectInspector(plain, copy);
    return new Held(constant, constant.getWritableConstantValue());
  }

  /** Stands for arguments of which only the types and the constants are known. */
  public static Held[] placeholders(List<Expr> arguments) {
    return arguments.stream()
        .map(
            argument ->
                argument instanceof Expr.Literal literal
                    ? constant(literal)
                    : new Held(writableInspector(argument.type()), null))
        .toArray(Held[]::new);
  }

  public static Value convert(Value value, ObjectInspector target) {
    return value.inspector().equals(target)
        ? value
        : Specialized.create(Value.class, Converted.class, new Value[] {value}, value, target);
  }

  /** A value that is set from outside. */
  public static final class Held extends Value {
    private @Nullable Object value;

    public Held(ObjectInspector inspector, @Nullable Object value) {
      super(inspector);
      this.value = value;
    }

    public void set(@Nullable Object value) {
      this.value = value;
    }

    @Override
    public @Nullable Object get() {
      return value;
    }
  }

  static final class Converted extends Value {
    private final Value source;
    private final Converter converter;

    Converted(Value source, ObjectInspector target) {
      super(target);
      this.source = source;
      this.converter = ObjectInspectorConverters.getConverter(source.inspector(), target);
    }

    @Override
    public @Nullable Object get() {
      return converter.convert(source.get());
    }
  }

  /** One of several uses of a value, with a copy of any collection that a function could change. */
  public static final class Shared extends Value {
    private final Value source;

    private Shared(Value source) {
      super(writableInspector(typeOf(source.inspector())));
      this.source = source;
    }

    public static Value of(Value source) {
      return source.inspector().getCategory() == ObjectInspector.Category.PRIMITIVE
          ? source
          : new Shared(source);
    }

    @Override
    public @Nullable Object get() {
      return copy(source.get(), source.inspector());
    }
  }

  /** A field of a struct, or of each struct in an array. */
  public static final class Field extends Value {
    private final Value operand;
    private final int index;

    public Field(Value operand, int index) {
      super(inspector(operand.inspector(), index));
      this.operand = operand;
      this.index = index;
    }

    @Override
    public @Nullable Object get() {
      return select(operand.get(), operand.inspector());
    }

    private @Nullable Object select(@Nullable Object value, ObjectInspector inspector) {
      if (value == null) {
        return null;
      }
      if (inspector instanceof ListObjectInspector list) {
        List<@Nullable Object> fields = new ArrayList<>();
        for (int i = 0; i < list.getListLength(value); i++) {
          fields.add(select(list.getListElement(value, i), list.getListElementObjectInspector()));
        }
        return fields;
      }
      return ((StructObjectInspector) inspector).getStructFieldData(value, field(inspector, index));
    }

    private static ObjectInspector inspector(ObjectInspector operand, int index) {
      return operand instanceof ListObjectInspector list
          ? ObjectInspectorFactory.getStandardListObjectInspector(
              inspector(list.getListElementObjectInspector(), index))
          : field(operand, index).getFieldObjectInspector();
    }

    private static StructField field(ObjectInspector struct, int index) {
      return ((StructObjectInspector) struct).getAllStructFieldRefs().get(index);
    }
  }
}
