package dev.skep.engine.duckdb;

import dev.skep.engine.*;
import dev.skep.engine.function.*;
import dev.skep.engine.plan.*;
import dev.skep.engine.script.*;
import dev.skep.protocol.function.*;
import java.util.*;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;

public final class Execution {
  /** Owned by the context. Progress is reported on another thread while a query runs. */
  public Execution(
      DuckDb database, StatementContext context, Functions functions, DoubleConsumer progress) {
    throw new UnsupportedOperationException();
  }

  public Functions functions() {
    throw new UnsupportedOperationException();
  }

  public String literal(Expr.Literal literal) {
    throw new UnsupportedOperationException();
  }

  public String scalar(Expr tree, List<Column> inputs, List<String> inputSql) {
    throw new UnsupportedOperationException();
  }

  public String aggregate(
      AggregateFunction function,
      AggregateFunction.Arguments arguments,
      TypeInfo result,
      List<String> argumentSql) {
    throw new UnsupportedOperationException();
  }

  public String tableRows(
      TableFunction function, List<Expr> arguments, List<Column> inputs, List<String> inputSql) {
    throw new UnsupportedOperationException();
  }

  public String source(RowSource source) {
    throw new UnsupportedOperationException();
  }

  /** Gives the count of rows that a COPY wrote, else 0. */
  public long run(String sql) {
    throw new UnsupportedOperationException();
  }

  public void stream(String sql, List<TypeInfo> types, ChunkConsumer consumer) {
    throw new UnsupportedOperationException();
  }

  public long deliver(String sql, List<TypeInfo> types, ResultSink sink) {
    throw new UnsupportedOperationException();
  }

  /** Delivers one row of constants without a query. */
  public void deliver(List<Expr.Literal> row, ResultSink sink) {
    throw new UnsupportedOperationException();
  }

  public void finish() {
    throw new UnsupportedOperationException();
  }

  public interface ChunkConsumer {
    void accept(VectorReader[] columns, int rows) throws java.io.IOException;
  }
}
