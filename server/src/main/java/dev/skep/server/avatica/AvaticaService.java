package dev.skep.server.avatica;

import static java.util.Objects.requireNonNullElse;

import dev.skep.jdbc.wire.Listing;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Session;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Answers one request of a plain Avatica client. */
final class AvaticaService implements Service {
  private final Caller caller;
  private final Listings listings;
  private final Runnable keepAlive;

  AvaticaService(Caller caller, Listings listings, Runnable keepAlive) {
    this.caller = caller;
    this.listings = listings;
    this.keepAlive = keepAlive;
  }

  @Override
  public OpenConnectionResponse apply(OpenConnectionRequest request) {
    Map<String, String> info = requireNonNullElse(request.info, Map.of());
    caller.open(request.connectionId, info.getOrDefault("database", ""), info);
    return new OpenConnectionResponse(null);
  }

  @Override
  public CloseConnectionResponse apply(CloseConnectionRequest request) {
    caller.close(request.connectionId);
    return new CloseConnectionResponse(null);
  }

  @Override
  public ConnectionSyncResponse apply(ConnectionSyncRequest request) {
    Session session = caller.client(request.connectionId).session();
    Meta.ConnectionProperties wanted = request.connProps;
    String schema = wanted.getSchema();
    if (schema != null && !schema.isEmpty()) {
      caller.use(session, schema);
    }
    // The client sends back whatever it is told, so naming the database would undo a later USE.
    return new ConnectionSyncResponse(
        new ConnectionPropertiesImpl(
            true, Boolean.TRUE.equals(wanted.isReadOnly()), Connection.TRANSACTION_NONE, "", null),
        null);
  }

  @Override
  public DatabasePropertyResponse apply(DatabasePropertyRequest request) {
    caller.client(request.connectionId);
    return new DatabasePropertyResponse(
        Map.of(
            Meta.DatabaseProperty.GET_DATABASE_PRODUCT_NAME,
            "Skep",
            Meta.DatabaseProperty.AVATICA_VERSION,
            Meta.DatabaseProperty.AVATICA_VERSION.defaultValue),
        null);
  }

  @Override
  public CommitResponse apply(CommitRequest request) {
    caller.client(request.connectionId);
    // Each statement has committed already. Avatica hides this response's constructor.
    return JsonService.MAPPER.convertValue(Map.of("response", "commit"), CommitResponse.class);
  }

  @Override
  public RollbackResponse apply(RollbackRequest request) {
    throw new SkepException(ErrorCode.UNSUPPORTED, "rollback: each statement commits on its own");
  }

  @Override
  public CreateStatementResponse apply(CreateStatementRequest request) {
    int id = runner(request.connectionId).statements().create(null, 0);
    return new CreateStatementResponse(request.connectionId, id, null);
  }

  @Override
  public CloseStatementResponse apply(CloseStatementRequest request) {
    runner(request.connectionId).close(request.statementId);
    return new CloseStatementResponse(null);
  }

  @Override
  public PrepareResponse apply(PrepareRequest request) {
    return new PrepareResponse(
        runner(request.connectionId).prepare(sql(request.sql), request.maxRowCount), null);
  }

  @Override
  public ExecuteResponse apply(PrepareAndExecuteRequest request) {
    ResultSetResponse result =
        runner(request.connectionId)
            .execute(
                request.statementId,
                sql(request.sql),
                List.of(),
                request.maxRowCount,
                request.maxRowsInFirstFrame);
    return new ExecuteResponse(List.of(result), false, null);
  }

  @Override
  public ExecuteResponse apply(ExecuteRequest request) {
    AvaticaRunner runner = runner(request.statementHandle.connectionId);
    int id = request.statementHandle.id;
    ResultSetResponse result =
        runner.execute(
            id,
            runner.statements().prepared(id),
            AvaticaParameters.values(request.parameterValues),
            runner.statements().get(id).maxRows(),
            request.maxRowCount);
    return new ExecuteResponse(List.of(result), false, null);
  }

  @Override
  public ExecuteBatchResponse apply(PrepareAndExecuteBatchRequest request) {
    AvaticaRunner runner = runner(request.connectionId);
    long[] counts =
        request.sqlCommands.stream()
            .mapToLong(sql -> runner.update(request.statementId, sql(sql), List.of()))
            .toArray();
    return new ExecuteBatchResponse(request.connectionId, request.statementId, counts, false, null);
  }

  @Override
  public ExecuteBatchResponse apply(ExecuteBatchRequest request) {
    AvaticaRunner runner = runner(request.connectionId);
    String sql = runner.statements().prepared(request.statementId);
    List<List<TypedValue>> rows =
        request.hasProtoUpdateBatches()
            ? request.getProtoUpdateBatches().stream().map(AvaticaService::values).toList()
            : request.parameterValues;
    long[] counts =
        rows.stream()
            .mapToLong(
                row -> runner.update(request.statementId, sql, AvaticaParameters.values(row)))
            .toArray();
    return new ExecuteBatchResponse(request.connectionId, request.statementId, counts, false, null);
  }

  @Override
  public FetchResponse apply(FetchRequest request) {
    Meta.Frame frame =
        runner(request.connectionId)
            .fetch(request.statementId, request.offset, request.fetchMaxRowCount);
    return new FetchResponse(frame, false, false, null);
  }

  /** A client takes any answer but an error for the end of its rows. */
  @Override
  public SyncResultsResponse apply(SyncResultsRequest request) {
    throw new SkepException(ErrorCode.UNSUPPORTED, "resuming a lost result; run the query again");
  }

  @Override
  public ResultSetResponse apply(CatalogsRequest request) {
    return list(request.connectionId, Listing.CATALOGS);
  }

  @Override
  public ResultSetResponse apply(SchemasRequest request) {
    return list(request.connectionId, Listing.SCHEMAS, request.catalog, request.schemaPattern);
  }

  @Override
  public ResultSetResponse apply(TablesRequest request) {
    List<String> arguments =
        new ArrayList<>(
            Arrays.asList(request.catalog, request.schemaPattern, request.tableNamePattern));
    arguments.addAll(requireNonNullElse(request.typeList, List.of()));
    return list(request.connectionId, Listing.TABLES, arguments.toArray(String[]::new));
  }

  @Override
  public ResultSetResponse apply(TableTypesRequest request) {
    return list(request.connectionId, Listing.TABLE_TYPES);
  }

  @Override
  public ResultSetResponse apply(TypeInfoRequest request) {
    return list(request.connectionId, Listing.TYPE_INFO);
  }

  @Override
  public ResultSetResponse apply(ColumnsRequest request) {
    return list(
        request.connectionId,
        Listing.COLUMNS,
        request.catalog,
        request.schemaPattern,
        request.tableNamePattern,
        request.columnNamePattern);
  }

  @Override
  public void setRpcMetadata(RpcMetadataResponse metadata) {
    throw new UnsupportedOperationException("replies do not name the server");
  }

  private ResultSetResponse list(String connectionId, Listing listing, String... arguments) {
    return runner(connectionId)
        .list(session -> listings.start(session, listing, Arrays.asList(arguments)));
  }

  private AvaticaRunner runner(String connectionId) {
    return new AvaticaRunner(caller, connectionId, keepAlive);
  }

  private static List<TypedValue> values(Requests.UpdateBatch row) {
    return row.getParameterValuesList().stream()
        .map(value -> value.getImplicitlyNull() ? null : TypedValue.fromProto(value))
        .toList();
  }

  private static String sql(@Nullable String sql) {
    return requireNonNullElse(sql, "");
  }
}
