package dev.skep.jdbc;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;

/**
 * Avatica's own answers, with JDBC's columns and no rows, for what Skep has none of: keys, indexes,
 * procedures and the like. Statements do not pass through here, but through an {@link Execution}.
 */
final class EmptyListings extends MetaImpl {
  private final AtomicInteger lastStatementId = new AtomicInteger();

  EmptyListings(AvaticaConnection connection) {
    super(connection);
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    return new StatementHandle(handle.id, lastStatementId.incrementAndGet(), null);
  }

  @Override
  public void closeStatement(StatementHandle handle) {
    // The server knows executions only, and those are released with their result sets.
  }

  @Override
  public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
    throw notHere();
  }

  @Override
  @Deprecated
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
    throw notHere();
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, int firstRows, PrepareCallback callback) {
    throw notHere();
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> sql) {
    throw notHere();
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> values) {
    throw notHere();
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int maxRows) {
    throw notHere();
  }

  @Override
  @Deprecated
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, long maxRows) {
    throw notHere();
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, int firstRows) {
    throw notHere();
  }

  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw notHere();
  }

  @Override
  public void commit(ConnectionHandle handle) {
    throw notHere();
  }

  @Override
  public void rollback(ConnectionHandle handle) {
    throw notHere();
  }

  private static IllegalStateException notHere() {
    return new IllegalStateException("statements do not run through Avatica's Meta");
  }
}
