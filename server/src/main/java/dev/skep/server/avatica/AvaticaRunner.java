package dev.skep.server.avatica;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Session;
import dev.skep.server.syntax.Parameter;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service.ResultSetResponse;

/** Runs statements for a plain Avatica client, which waits in its request until there are rows. */
final class AvaticaRunner {
  private final Caller caller;
  private final String connectionId;
  private final Client client;
  private final AvaticaStatements statements;
  private final Runnable keepAlive;

  AvaticaRunner(Caller caller, String connectionId, Runnable keepAlive) {
    this.caller = caller;
    this.connectionId = connectionId;
    this.client = caller.client(connectionId);
    this.statements = AvaticaStatements.of(client);
    this.keepAlive = keepAlive;
  }

  AvaticaStatements statements() {
    return statements;
  }

  Meta.StatementHandle prepare(String sql, long maxRows) {
    int id = statements.create(sql, maxRows);
    List<ColumnMetaData> columns = List.of();
    try {
      columns = new Frames(await(id, client.session().describe(sql), 0)).columns();
    } catch (SkepException ignored) {
      // It may yet work with its parameters, or once its tables exist. Executing it will tell.
    }
    client.release(id);
    return new Meta.StatementHandle(
        connectionId, id, signature(sql, columns, AvaticaParameters.of(sql)));
  }

  ResultSetResponse execute(
      int id, String sql, List<Parameter> parameters, long maxRows, int firstRows) {
    statements.get(id);
    Operation operation = client.session().execute(sql, parameters, Duration.ZERO);
    return respond(id, operation, maxRows, firstRows, false);
  }

  long update(int id, String sql, List<Parameter> parameters) {
    ResultSetResponse response = execute(id, sql, parameters, 1, 1);
    if (response.signature != null) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "A statement in a batch may not give a result set");
    }
    return response.updateCount;
  }

  ResultSetResponse list(Function<Session, Operation> listing) {
    int id = statements.create(null, 0);
    return respond(id, listing.apply(client.session()), 0, 0, true);
  }

  Meta.Frame fetch(int id, long offset, int maxRows) {
    boolean goesOn = false;
    try {
      Meta.Frame frame = statements.frames(id).next(offset, maxRows);
      if (!frame.done && !frame.rows.iterator().hasNext()) {
        caller.checkStillThere();
        caller.expectBack();
      }
      goesOn = !frame.done;
      return frame;
    } finally {
      if (!goesOn) {
        statements.setFrames(id, null);
        client.release(id);
      }
    }
  }

  void close(int id) {
    statements.close(id);
    client.release(id);
  }

  private ResultSetResponse respond(
      int id, Operation operation, long maxRows, int firstRows, boolean ownStatement) {
    Frames frames = new Frames(await(id, operation, maxRows));
    if (frames.columns().isEmpty()) {
      long count = operation.updateCount();
      client.release(id);
      return new ResultSetResponse(connectionId, id, ownStatement, null, null, count, null);
    }
    statements.setFrames(id, frames);
    Meta.Signature signature = signature(operation.sql(), frames.columns(), List.of());
    return new ResultSetResponse(
        connectionId, id, ownStatement, signature, fetch(id, 0, firstRows), -1, null);
  }

  private Results await(int id, Operation operation, long maxRows) {
    statements.setFrames(id, null);
    Results results = client.adopt(id, operation, maxRows);
    try {
      while (!results.awaitReady()) {
        caller.checkStillThere();
        keepAlive.run();
      }
      keepAlive.run();
      return results;
    } catch (RuntimeException e) {
      client.release(id);
      throw e;
    }
  }

  private static Meta.Signature signature(
      String sql, List<ColumnMetaData> columns, List<AvaticaParameter> parameters) {
    return Meta.Signature.create(
        columns, sql, parameters, Meta.CursorFactory.LIST, Meta.StatementType.SELECT);
  }
}
