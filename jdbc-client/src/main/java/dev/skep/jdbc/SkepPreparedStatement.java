package dev.skep.jdbc;

import dev.skep.jdbc.wire.ColumnDescription;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.avatica.AvaticaUtils;
import org.jspecify.annotations.Nullable;

/** A statement with parameters. Preparing costs no round trip: the values go with the SQL. */
final class SkepPreparedStatement extends ParameterSetters {
  private final String sql;
  private final SortedMap<Integer, @Nullable Object> parameters = new TreeMap<>();

  SkepPreparedStatement(SkepConnection owner, int holdability, String sql) {
    super(owner, holdability);
    this.sql = sql;
  }

  @Override
  void bind(int index, @Nullable Object value) throws SQLException {
    checkOpen();
    if (index < 1) {
      throw Errors.of(Errors.BAD_INDEX, "There is no parameter " + index + "; the first is 1");
    }
    parameters.put(index, value);
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    parameters.clear();
  }

  @Override
  public boolean execute() throws SQLException {
    run(bound());
    return openResultSet != null;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    execute();
    return requireResultSet();
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    execute();
    return finishUpdate();
  }

  @Override
  public int executeUpdate() throws SQLException {
    return AvaticaUtils.toSaturatedInt(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    enqueue(bound());
  }

  @Override
  public void addBatch(String other) throws SQLException {
    throw Errors.of(Errors.MISUSE, "Cannot call addBatch(String) on a prepared statement");
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    if (openResultSet != null && !openResultSet.isClosed()) {
      return openResultSet.getMetaData();
    }
    List<ColumnDescription> columns = describe(sql).columns;
    return columns.isEmpty() ? null : SkepResultSet.metaData(this, columns);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    return new UntypedParameters(countParameters(sql));
  }

  /** The SQL and its parameters. The server checks that they are as many as it needs. */
  private List<@Nullable Object> bound() throws SQLException {
    checkOpen();
    List<@Nullable Object> values = values(sql);
    for (Map.Entry<Integer, @Nullable Object> parameter : parameters.entrySet()) {
      if (parameter.getKey() != values.size()) {
        throw Errors.of(Errors.PARAMETER_MISSING, "Parameter " + values.size() + " is not set");
      }
      values.add(parameter.getValue());
    }
    return values;
  }
}
