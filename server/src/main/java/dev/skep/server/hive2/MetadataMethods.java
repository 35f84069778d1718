package dev.skep.server.hive2;

import dev.skep.server.metadata.Metadata;
import dev.skep.server.session.Command;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hive.service.rpc.thrift.TGetCatalogsReq;
import org.apache.hive.service.rpc.thrift.TGetColumnsReq;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceReq;
import org.apache.hive.service.rpc.thrift.TGetFunctionsReq;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysReq;
import org.apache.hive.service.rpc.thrift.TGetSchemasReq;
import org.apache.hive.service.rpc.thrift.TGetTableTypesReq;
import org.apache.hive.service.rpc.thrift.TGetTablesReq;
import org.apache.hive.service.rpc.thrift.TGetTablesResp;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoReq;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationType;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;

/** The methods that list metadata. Their requests begin alike, and their replies are alike. */
final class MetadataMethods {
  private static final int SESSION_HANDLE_FIELD = 1;

  private final Methods methods;
  private final Sessions sessions;

  MetadataMethods(Methods methods, Sessions sessions) {
    this.methods = methods;
    this.sessions = sessions;
  }

  void add(Metadata metadata) {
    add("GetCatalogs", TOperationType.GET_CATALOGS, TGetCatalogsReq::new, _ -> metadata.catalogs());
    add(
        "GetSchemas",
        TOperationType.GET_SCHEMAS,
        TGetSchemasReq::new,
        it -> metadata.schemas(it.getSchemaName()));
    add(
        "GetTables",
        TOperationType.GET_TABLES,
        TGetTablesReq::new,
        it -> metadata.tables(it.getSchemaName(), it.getTableName(), it.getTableTypes()));
    add(
        "GetTableTypes",
        TOperationType.GET_TABLE_TYPES,
        TGetTableTypesReq::new,
        _ -> metadata.tableTypes());
    add(
        "GetColumns",
        TOperationType.GET_COLUMNS,
        TGetColumnsReq::new,
        it -> metadata.columns(it.getSchemaName(), it.getTableName(), it.getColumnName()));
    add(
        "GetTypeInfo",
        TOperationType.GET_TYPE_INFO,
        TGetTypeInfoReq::new,
        _ -> metadata.typeInfo());
    add(
        "GetFunctions",
        TOperationType.GET_FUNCTIONS,
        TGetFunctionsReq::new,
        it -> metadata.functions(it.getSchemaName(), it.getFunctionName()));
    add(
        "GetPrimaryKeys",
        TOperationType.UNKNOWN,
        TGetPrimaryKeysReq::new,
        _ -> metadata.primaryKeys());
    add(
        "GetCrossReference",
        TOperationType.UNKNOWN,
        TGetCrossReferenceReq::new,
        _ -> metadata.foreignKeys());
  }

  private <Q extends TBase<Q, F>, F extends TFieldIdEnum> void add(
      String name, TOperationType type, Supplier<Q> emptyRequest, Function<Q, Command> listing) {
    methods.add(
        name,
        emptyRequest,
        (caller, request) -> {
          var handle =
              (TSessionHandle) request.getFieldValue(request.fieldForId(SESSION_HANDLE_FIELD));
          Session session = caller.confirmedSession(Handles.sessionId(handle), sessions);
          ThriftSession thrift = ThriftSession.of(session);
          ThriftOperation started =
              thrift.add(session.execute(name, listing.apply(request)), false);
          var reply = new TGetTablesResp(Statuses.success());
          reply.setOperationHandle(
              new TOperationHandle(Handles.of(started.operation()), type, true));
          return reply;
        });
  }
}
