package dev.skep.engine.builtin;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;

/** How each of Hive's types is held in DuckDB. */
public final class DuckTypes {
  public static final long NANOS_PER_SECOND = 1_000_000_000;

  /** The longest string that a vector holds in place of a pointer. */
  public static final int INLINE_BYTES = 12;

  private DuckTypes() {}

  /** The type's name in DuckDB's SQL. */
  public static String sql(TypeInfo type) {
    return layout(type).sql();
  }

  /** The C API's types, with its numbers for them. */
  public enum Id {
    BOOLEAN(1),
    TINYINT(2),
    SMALLINT(3),
    INTEGER(4),
    BIGINT(5),
    FLOAT(10),
    DOUBLE(11),
    DATE(13),
    VARCHAR(17),
    BLOB(18),
    DECIMAL(19),
    LIST(24),
    STRUCT(25);

    public final int code;

    Id(int code) {
      this.code = code;
    }
  }

  /** A DuckDB type. Only a decimal has a precision and scale, and only a struct has names. */
  public record Layout(Id id, int precision, int scale, List<String> names, List<Layout> children) {
    public String sql() {
      if (id == Id.DECIMAL) {
        return "DECIMAL(" + precision + "," + scale + ")";
      }
      if (id == Id.LIST) {
        return children.getFirst().sql() + "[]";
      }
      if (id == Id.STRUCT) {
        StringJoiner fields = new StringJoiner(", ", "STRUCT(", ")");
        for (int i = 0; i < names.size(); i++) {
          fields.add(names.get(i) + " " + children.get(i).sql());
        }
        return fields.toString();
      }
      return id.name();
    }

    /** The bytes that one value takes in a vector. */
    public int width() {
      return switch (id) {
        case STRUCT -> 0;
        case BOOLEAN, TINYINT -> 1;
        case SMALLINT -> 2;
        case INTEGER, FLOAT, DATE -> 4;
        case BIGINT, DOUBLE -> 8;
        case VARCHAR, BLOB, LIST -> 16;
        case DECIMAL -> precision <= 4 ? 2 : precision <= 9 ? 4 : precision <= 18 ? 8 : 16;
      };
    }
  }

  public static Layout layout(TypeInfo type) {
    return switch (type.getCategory()) {
      case PRIMITIVE -> primitive((PrimitiveTypeInfo) type);
      case VARIANT -> throw new SkepException(ErrorCode.UNSUPPORTED, "the type " + type);
      case LIST, MAP -> new Layout(Id.LIST, 0, 0, List.of(), List.of(element(type)));
      case STRUCT, UNION -> {
        List<TypeInfo> fields = children(type);
        List<String> names = new ArrayList<>();
        if (type instanceof UnionTypeInfo) {
          names.add("tag");
        }
        for (int i = 0; names.size() < fields.size(); i++) {
          names.add("f" + i);
        }
        yield struct(names, fields);
      }
    };
  }

  /** The types of the child vectors: a map has one of entries, and a union's first is its tag. */
  public static List<TypeInfo> children(TypeInfo type) {
    return switch (type) {
      case ListTypeInfo list -> List.of(list.getListElementTypeInfo());
      case MapTypeInfo map ->
          List.of(
              TypeInfoFactory.getStructTypeInfo(
                  List.of("k", "v"), List.of(map.getMapKeyTypeInfo(), map.getMapValueTypeInfo())));
      case StructTypeInfo struct -> struct.getAllStructFieldTypeInfos();
      case UnionTypeInfo union -> {
        List<TypeInfo> fields = new ArrayList<>(union.getAllUnionObjectTypeInfos());
        fields.addFirst(TypeInfoFactory.byteTypeInfo);
        yield fields;
      }
      default -> List.of();
    };
  }

  private static Layout element(TypeInfo collection) {
    TypeInfo element = children(collection).getFirst();
    return collection instanceof MapTypeInfo
        ? struct(List.of("k", "v"), children(element))
        : layout(element);
  }

  private static Layout struct(List<String> names, List<TypeInfo> fields) {
    return new Layout(Id.STRUCT, 0, 0, names, fields.stream().map(DuckTypes::layout).toList());
  }

  private static Layout primitive(PrimitiveTypeInfo type) {
    return switch (type.getPrimitiveCategory()) {
      case VOID, BOOLEAN -> plain(Id.BOOLEAN);
      case BYTE -> plain(Id.TINYINT);
      case SHORT -> plain(Id.SMALLINT);
      case INT, INTERVAL_YEAR_MONTH -> plain(Id.INTEGER);
      case LONG -> plain(Id.BIGINT);
      case FLOAT -> plain(Id.FLOAT);
      case DOUBLE -> plain(Id.DOUBLE);
      case STRING, VARCHAR, CHAR -> plain(Id.VARCHAR);
      case BINARY -> plain(Id.BLOB);
      case DATE -> plain(Id.DATE);
      case DECIMAL ->
          decimal(((DecimalTypeInfo) type).precision(), ((DecimalTypeInfo) type).scale());
      case TIMESTAMP, TIMESTAMPLOCALTZ -> decimal(21, 0);
      case INTERVAL_DAY_TIME -> decimal(28, 0);
      case UNKNOWN -> throw new IllegalArgumentException("the type " + type);
    };
  }

  private static Layout plain(Id id) {
    return new Layout(id, 0, 0, List.of(), List.of());
  }

  private static Layout decimal(int precision, int scale) {
    return new Layout(Id.DECIMAL, precision, scale, List.of(), List.of());
  }
}
