package dev.skep.server.hive2;

import static java.util.Objects.requireNonNull;

import dev.skep.model.ResultColumn;
import dev.skep.model.Type;
import dev.skep.server.metadata.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hive.service.rpc.thrift.TCLIServiceConstants;
import org.apache.hive.service.rpc.thrift.TColumnDesc;
import org.apache.hive.service.rpc.thrift.TPrimitiveTypeEntry;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TTableSchema;
import org.apache.hive.service.rpc.thrift.TTypeDesc;
import org.apache.hive.service.rpc.thrift.TTypeEntry;
import org.apache.hive.service.rpc.thrift.TTypeId;
import org.apache.hive.service.rpc.thrift.TTypeQualifierValue;
import org.apache.hive.service.rpc.thrift.TTypeQualifiers;
import org.jspecify.annotations.Nullable;

/** Describes a result's columns to a Thrift client. */
final class ThriftSchema {
  private ThriftSchema() {}

  static TTableSchema of(List<ResultColumn> columns, TProtocolVersion version) {
    List<TColumnDesc> described = new ArrayList<>();
    for (ResultColumn column : columns) {
      var type = new TTypeDesc(List.of(TTypeEntry.primitiveEntry(entry(column.type(), version))));
      described.add(new TColumnDesc(column.label(), type, described.size() + 1));
    }
    return new TTableSchema(described);
  }

  private static TPrimitiveTypeEntry entry(Type declared, TProtocolVersion version) {
    SqlType type = SqlType.of(declared);
    var entry = new TPrimitiveTypeEntry(typeId(type, version));
    if (type == SqlType.DECIMAL) {
      entry.setTypeQualifiers(
          new TTypeQualifiers(
              Map.of(
                  TCLIServiceConstants.PRECISION, qualifier(type.size(declared)),
                  TCLIServiceConstants.SCALE, qualifier(type.scale(declared)))));
    } else if (type == SqlType.CHAR || type == SqlType.VARCHAR) {
      entry.setTypeQualifiers(
          new TTypeQualifiers(
              Map.of(
                  TCLIServiceConstants.CHARACTER_MAXIMUM_LENGTH, qualifier(type.size(declared)))));
    }
    return entry;
  }

  private static TTypeQualifierValue qualifier(@Nullable Integer value) {
    return TTypeQualifierValue.i32Value(requireNonNull(value));
  }

  private static TTypeId typeId(SqlType type, TProtocolVersion version) {
    return switch (type) {
      case VOID -> TTypeId.NULL_TYPE;

      // Hive's driver throws when it reads a column that is declared as a union.
      case UNIONTYPE -> TTypeId.STRING_TYPE;
      // Clients of older versions, such as PyHive, do not know this type's number.
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          version.compareTo(TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10) < 0
              ? TTypeId.STRING_TYPE
              : TTypeId.TIMESTAMPLOCALTZ_TYPE;
      default -> TTypeId.valueOf(type + "_TYPE");
    };
  }
}
