package dev.skep.engine.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.*;

import com.google.common.collect.Lists;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.Evolution;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.avro.AvroSerdeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;
import org.jspecify.annotations.Nullable;

/** Makes the code that copies one file's encoded values straight to vectors. For one thread. */
record Decoders(Times times) {
  interface Copy {
    void copy(Decoder in, VectorWriter to, int row) throws IOException;
  }

  interface Fields {
    void copy(Decoder in, IntFunction<VectorWriter> to, int row) throws IOException;
  }

  private interface Value {
    @Nullable Object read(Decoder in) throws IOException;
  }

  /**
   * Matches a record's fields by name or alias. One that the file lacks gets its default.
   *
   * @param declared the table's schema for the record, which has the wanted fields
   */
  Fields record(Schema stored, Schema declared, List<String> names, List<TypeInfo> types)
      throws IOException {
    List<String> storedNames = Lists.transform(stored.getFields(), Schema.Field::name);
    Fields[] steps =
        stored.getFields().stream()
            .<Fields>map(field -> (in, _, _) -> GenericDatumReader.skip(field.schema(), in))
            .toArray(Fields[]::new);
    List<Fields> absent = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      int target = i;
      Schema.Field field =
          declared
              .getFields()
              .get(
                  NestedSql.indexOf(
                      Lists.transform(declared.getFields(), Schema.Field::name), names.get(i)));
      int index =
          Stream.concat(Stream.of(field.name()), field.aliases().stream())
              .mapToInt(name -> NestedSql.indexOf(storedNames, name))
              .filter(found -> found >= 0)
              .findFirst()
              .orElse(-1);
      if (index >= 0) {
        Copy copy =
            of(stored.getFields().get(index).schema(), field.schema(), types.get(i), field.name());
        steps[index] = (in, to, row) -> copy.copy(in, to.apply(target), row);
      } else if (encodedDefault(field) instanceof byte[] bytes) {
        Copy copy = of(field.schema(), field.schema(), types.get(i), field.name());
        absent.add(
            (_, to, row) ->
                copy.copy(DecoderFactory.get().binaryDecoder(bytes, null), to.apply(target), row));
      } else {
        absent.add((_, to, row) -> to.apply(target).setNull(row));
      }
    }
    Fields[] all = Stream.concat(Arrays.stream(steps), absent.stream()).toArray(Fields[]::new);
    return (in, to, row) -> {
      for (Fields step : all) {
        step.copy(in, to, row);
      }
    };
  }

  private static byte @Nullable [] encodedDefault(Schema.Field field) throws IOException {
    if (!field.hasDefaultValue()
        || !(GenericData.get().getDefaultValue(field) instanceof Object value)) {
      return null;
    }
    var bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(field.schema())
        .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  private Copy of(Schema stored, Schema nullable, TypeInfo type, String name) throws IOException {
    if (stored.isUnion()) {
      Copy[] branches = new Copy[stored.getTypes().size()];
      for (int i = 0; i < branches.length; i++) {
        branches[i] = of(stored.getTypes().get(i), nullable, type, name);
      }
      return (in, to, row) -> branches[in.readIndex()].copy(in, to, row);
    }
    if (stored.getType() == Schema.Type.NULL) {
      return (_, to, row) -> to.setNull(row);
    }
    Schema declared =
        AvroSerdeUtils.isNullableType(nullable)
            ? AvroSerdeUtils.getOtherTypeFromNullableType(nullable)
            : nullable;
    return switch (type) {
      case UnionTypeInfo union -> alternative(stored, declared, union, name);
      case StructTypeInfo struct when stored.getType() == Schema.Type.RECORD -> {
        Fields fields =
            record(
                stored,
                declared,
                struct.getAllStructFieldNames(),
                struct.getAllStructFieldTypeInfos());
        yield (in, to, row) -> fields.copy(in, to::child, row);
      }
      case ListTypeInfo list when stored.getType() == Schema.Type.ARRAY ->
          elements(
              of(
                  stored.getElementType(),
                  declared.getElementType(),
                  list.getListElementTypeInfo(),
                  name));
      case MapTypeInfo map when stored.getType() == Schema.Type.MAP -> {
        Copy key = primitive(Schema.create(Schema.Type.STRING), map.getMapKeyTypeInfo(), name);
        Copy value =
            of(stored.getValueType(), declared.getValueType(), map.getMapValueTypeInfo(), name);
        yield elements(
            (in, to, row) -> {
              key.copy(in, to.child(0), row);
              value.copy(in, to.child(1), row);
            });
      }
      default -> primitive(stored, type, name);
    };
  }

  private Copy alternative(Schema stored, Schema declared, UnionTypeInfo union, String name)
      throws IOException {
    List<TypeInfo> types = union.getAllUnionObjectTypeInfos();
    Integer named = declared.getIndexNamed(stored.getFullName());
    int tag =
        named != null
            ? named
            : Lists.transform(declared.getTypes(), Schema::getType).indexOf(stored.getType());
    if (tag < 0) {
      return mismatch(name, stored.getName(), union);
    }
    Copy chosen = of(stored, declared.getTypes().get(tag), types.get(tag), name);
    return (in, to, row) -> {
      to.child(0).setLong(row, tag);
      for (int i = 0; i < types.size(); i++) {
        if (i == tag) {
          chosen.copy(in, to.child(i + 1), row);
        } else {
          to.child(i + 1).setNull(row);
        }
      }
    };
  }

  /**
   * Arrays and maps both come in blocks. Room is taken as elements arrive, since a count may lie.
   */
  private static Copy elements(Copy element) {
    return (in, to, row) -> {
      int start = to.reserve(0);
      int length = 0;
      for (long block = in.readArrayStart(); block != 0; block = in.arrayNext()) {
        for (long i = 0; i < block; i++, length++) {
          element.copy(in, to.child(0), to.reserve(1));
        }
      }
      to.setElements(row, start, length);
    };
  }

  private Copy primitive(Schema stored, TypeInfo type, String name) {
    String logical = Objects.requireNonNullElse(stored.getProp("logicalType"), "");
    int bits = Types.bits(type);
    return switch (stored.getType()) {
      case BOOLEAN -> converted(Decoder::readBoolean, booleanTypeInfo, type, name);
      case INT, LONG -> {
        if (bits == Long.SIZE || (bits == Integer.SIZE && stored.getType() == Schema.Type.INT)) {
          yield (in, to, row) -> to.setLong(row, in.readLong());
        }
        boolean isTime = !Types.isNumeric(type);
        if (stored.getType() == Schema.Type.INT
            && (type.equals(dateTypeInfo) || (isTime && logical.equals("date")))) {
          yield converted(in -> times.date(in.readInt()), dateTypeInfo, type, name);
        }
        yield isTime && (logical.contains("timestamp-") || !Types.isText(type))
            ? converted(
                in -> times.timestamp(in.readLong(), logical), timestampTypeInfo, type, name)
            : converted(Decoder::readLong, longTypeInfo, type, name);
      }
      case FLOAT ->
          Types.isApproximate(type)
              ? (in, to, row) -> to.setDouble(row, in.readFloat())
              : converted(Decoder::readFloat, floatTypeInfo, type, name);
      case DOUBLE ->
          Types.isApproximate(type)
              ? (in, to, row) -> to.setDouble(row, in.readDouble())
              : converted(Decoder::readDouble, doubleTypeInfo, type, name);
      case ENUM ->
          converted(in -> stored.getEnumSymbols().get(in.readEnum()), stringTypeInfo, type, name);
      case STRING, BYTES, FIXED ->
          bytes(stored, logical.equals("decimal") && !type.equals(binaryTypeInfo), type, name);
      default -> mismatch(name, stored.getType().getName(), type);
    };
  }

  private static Copy bytes(Schema stored, boolean isDecimal, TypeInfo type, String name) {
    var buffer = new Utf8();
    int size = stored.getType() == Schema.Type.FIXED ? stored.getFixedSize() : -1;
    Value read =
        in -> {
          int length = size >= 0 ? size : in.readInt();
          // A whole block is in memory, so a length beyond it is damage and needs no room.
          if (length < 0 || length > ((BinaryDecoder) in).inputStream().available()) {
            throw new IOException("it is damaged");
          }
          in.readFixed(buffer.setByteLength(length).getBytes(), 0, length);
          return null;
        };
    if (isDecimal) {
      int scale =
          stored.getObjectProp("scale") == null
              ? 0
              : AvroSerdeUtils.getIntFromSchema(stored, "scale");
      return converted(
          in -> {
            read.read(in);
            return HiveDecimal.create(
                new BigInteger(buffer.getBytes(), 0, buffer.getByteLength()), scale);
          },
          getDecimalTypeInfo(HiveDecimal.MAX_PRECISION, scale),
          type,
          name);
    }
    if (Types.isText(type) || type.equals(binaryTypeInfo)) {
      return (in, to, row) -> {
        read.read(in);
        to.setBytes(row, buffer.getBytes(), 0, buffer.getByteLength());
      };
    }
    return converted(
        in -> {
          read.read(in);
          return new String(buffer.getBytes(), 0, buffer.getByteLength(), UTF_8);
        },
        stringTypeInfo,
        type,
        name);
  }

  private static Copy converted(Value value, TypeInfo stored, TypeInfo type, String name) {
    if (!Evolution.isMeaningful(stored, type)) {
      return mismatch(name, stored.getTypeName(), type);
    }
    ObjectInspector from = TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(stored);
    if (Types.category(stored) == Types.category(type)) {
      return (in, to, row) -> to.write(row, value.read(in), from);
    }
    if (Types.isText(type)) {
      return (in, to, row) -> {
        if (value.read(in) instanceof Object read) {
          to.setString(row, read.toString());
        } else {
          to.setNull(row);
        }
      };
    }
    ObjectInspector target = Values.writableInspector(type);
    // By way of its digits, a number that does not fit becomes NULL.
    boolean spelled = Types.isNumeric(stored);
    var converter =
        ObjectInspectorConverters.getConverter(
            spelled ? PrimitiveObjectInspectorFactory.javaStringObjectInspector : from, target);
    return (in, to, row) -> {
      Object read = value.read(in);
      to.write(row, converter.convert(spelled ? Objects.toString(read, null) : read), target);
    };
  }

  /** Fails only on such a value, since a union may have a branch that no row takes. */
  private static Copy mismatch(String name, String stored, TypeInfo type) {
    return (_, _, _) -> {
      throw new IOException(
          "its field %s holds %s values, but the table declares %s".formatted(name, stored, type));
    };
  }
}
