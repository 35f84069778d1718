package dev.skep.engine.duckdb;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Registrations.Kind;
import dev.skep.engine.duckdb.Registrations.Signature;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.TableFunction;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** One statement's use of DuckDB: the SQL that calls its Java code, and the queries that run it. */
public final class Execution {
  private final DuckDb database;
  private final StatementContext context;
  private final Functions functions;
  private final Errors errors = new Errors();
  private final Connections connections;
  private final Resources stopActions = new Resources();
  private final Resources childQueries = new Resources();
  private final Resources sources = new Resources();
  private final Resources loans = new Resources();
  private final AtomicInteger tableCount = new AtomicInteger();

  /** Takes the rows of a query, a chunk at a time. */
  public interface ChunkConsumer {
    void accept(VectorReader[] columns, int rows) throws IOException;
  }

  /** Owned by the context. Progress is reported on another thread while a query runs. */
  public Execution(
      DuckDb database, StatementContext context, Functions functions, DoubleConsumer progress) {
    this.database = database;
    this.context = context;
    this.functions = functions;
    this.connections = new Connections(database, context, errors, progress);
    context.own(this::close);
    context.onCancel(this::stop);
  }

  public Functions functions() {
    return functions;
  }

  /** How many threads run a query. */
  public int threadCount() {
    return database.threadCount();
  }

  /** Notes that the statement reads files of this size, so that large ones get a plan to suit. */
  public void expectInput(long bytes) {
    connections.expectInput(bytes);
  }

  /** Notes files of other writers that DuckDB will read, for the message if it fails on one. */
  public void suspect(String files) {
    errors.suspect(files);
  }

  public String literal(Expr.Literal literal) {
    return Literals.sql(literal.type(), literal.value());
  }

  /** Evaluates a tree in Java, row by row. Its references are to the inputs. */
  public String scalar(Expr tree, List<Column> inputs, List<String> inputSql) {
    Kind kind = Exprs.isPure(tree) ? Kind.PURE_SCALAR : Kind.VOLATILE_SCALAR;
    return call(
        kind, ScalarSite.of(functions, tree, inputs), inputs, inputSql, tree.type(), "", "");
  }

  /**
   * A call to which FILTER or OVER may be appended.
   *
   * @param argumentSql one for each of the arguments' values
   * @param orderBy empty, or the order in which to add a group's rows, from {@code " ORDER BY"} on
   */
  public String aggregate(
      AggregateFunction function,
      AggregateFunction.Arguments arguments,
      TypeInfo result,
      List<String> argumentSql,
      String orderBy) {
    List<Expr> values = new ArrayList<>();
    List<Column> inputs = new ArrayList<>();
    List<String> inputSql = new ArrayList<>();
    for (int i = 0; i < arguments.values().size(); i++) {
      Expr value = arguments.values().get(i);
      if (value instanceof Expr.Literal) {
        values.add(value);
      } else {
        inputs.add(new Column(i, value.type()));
        inputSql.add(argumentSql.get(i));
        values.add(new Expr.Ref(inputs.getLast()));
      }
    }
    AggregateSite site = new AggregateSite(functions, function, arguments, values, inputs, result);
    String prefix = arguments.distinct() ? "DISTINCT " : "";
    return call(Kind.AGGREGATE, site, inputs, inputSql, result, prefix, orderBy);
  }

  /** For each row, the list of the structs that the function forwards. */
  public String tableRows(
      TableFunction function, List<Expr> arguments, List<Column> inputs, List<String> inputSql) {
    TypeInfo result = TypeInfoFactory.getListTypeInfo(function.rowType(arguments));
    ScalarSite site = ScalarSite.of(functions, function, arguments, inputs, result);
    return call(Kind.VOLATILE_SCALAR, site, inputs, inputSql, result, "", "");
  }

  /** A FROM item, whose columns have their {@link Column#sqlName}s. */
  public String source(RowSource source) {
    return database.sources().add(source, errors, sources);
  }

  /** Gives the count of rows that a COPY wrote, else 0. */
  public long run(String sql) {
    long connection = connections.borrow(true);
    try {
      return Query.run(connection, sql, connections::failure);
    } finally {
      connections.release(connection, true);
    }
  }

  /** Runs a query into a table that lasts as long as the statement, and gives the table's name. */
  public String materialize(String sql) {
    String table = "shared_" + tableCount.getAndIncrement();
    loans.own(() -> database.dropTable(table));
    run("CREATE OR REPLACE TABLE " + table + " AS " + sql);
    return table;
  }

  /**
   * The same for several queries, each on a thread of its own. The first to fail stops the rest.
   */
  public List<String> materializeTogether(List<String> queries) {
    String[] tables = new String[queries.size()];
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    List<Thread> threads = new ArrayList<>();
    for (String sql : queries) {
      int index = threads.size();
      threads.add(
          DuckDb.startThread(
              () -> {
                try {
                  tables[index] = materialize(sql);
                } catch (RuntimeException | Error e) {
                  failure.compareAndSet(null, e);
                  stop();
                }
              }));
    }
    threads.forEach(Uninterruptibles::joinUninterruptibly);
    if (failure.get() instanceof Throwable first) {
      throw SkepException.from(first);
    }
    return List.of(tables);
  }

  /** How many rows a FROM item has. */
  public long count(String from) {
    long[] rows = {0};
    stream(
        "SELECT count(*) FROM " + from,
        List.of(TypeInfoFactory.longTypeInfo),
        (columns, _) -> rows[0] = columns[0].getLong(0));
    return rows[0];
  }

  /** Runs the action when the statement is cancelled or ends. It must wake any waiting reader. */
  public void onStop(Runnable action) {
    stopActions.own(action::run);
    if (connections.isStopped()) {
      stop();
    }
  }

  /** Starts a query that feeds a source. It is closed before any source's readers are. */
  public Query open(String sql, List<TypeInfo> types) {
    return childQueries.own(
        new Query(connections, sql, types.stream().map(DuckTypes::layout).toList(), false));
  }

  /** Starts a statement's main query. The caller must close it. */
  public Query start(String sql, List<TypeInfo> types) {
    return new Query(connections, sql, types.stream().map(DuckTypes::layout).toList(), true);
  }

  public void stream(String sql, List<TypeInfo> types, ChunkConsumer consumer) {
    VectorReader[] readers = Chunk.readers(types);
    try (Query query = start(sql, types)) {
      while (true) {
        try (Chunk chunk = query.next()) {
          if (chunk == null) {
            return;
          }
          chunk.bind(readers);
          consumer.accept(readers, chunk.size());
        }
      }
    } catch (IOException e) {
      throw SkepException.from(e);
    }
  }

  /** Sends a query's rows to the client, and gives their count. */
  public long deliver(String sql, List<TypeInfo> types, ResultSink sink) {
    ResultWriter writer = new ResultWriter(types, context.conf().getLocalTimeZone(), sink);
    stream(sql, types, writer::add);
    return writer.flush();
  }

  /** Delivers one row of constants without a query. */
  public void deliver(List<Expr.Literal> row, ResultSink sink) {
    List<TypeInfo> types = row.stream().map(Expr.Literal::type).toList();
    ResultWriter writer = new ResultWriter(types, context.conf().getLocalTimeZone(), sink);
    writer.add(row);
    writer.flush();
  }

  /** Closes every source and function instance, and throws if one fails. No query may follow. */
  public void finish() {
    List<Throwable> failures = closeSources();
    if (!failures.isEmpty()) {
      throw SkepException.from(failures.getFirst());
    }
    functions.closeInstances();
  }

  private void stop() {
    connections.stop();
    stopActions.close(ignored -> {});
  }

  /** Closing a query waits for its tasks, so after that no thread is inside a reader. */
  private List<Throwable> closeSources() {
    stop();
    List<Throwable> failures = new ArrayList<>();
    childQueries.close(failures::add);
    sources.close(failures::add);
    return failures;
  }

  private void close() {
    // Anything still open belongs to a statement that has its own failure to show.
    closeSources();
    loans.close(ignored -> {});
    connections.close();
  }

  private String call(
      Kind kind,
      Object site,
      List<Column> inputs,
      List<String> inputSql,
      TypeInfo result,
      String prefix,
      String suffix) {
    List<DuckTypes.Layout> parameters = new ArrayList<>();
    StringJoiner arguments = new StringJoiner(", ", "(" + prefix, suffix + ")");
    for (int i = 0; i < inputs.size(); i++) {
      parameters.add(DuckTypes.layout(inputs.get(i).type()));
      arguments.add("CAST(" + inputSql.get(i) + " AS " + parameters.get(i).sql() + ")");
    }
    if (inputs.isEmpty()) {
      // A chunk with no column would not say how many rows it has.
      parameters.add(DuckTypes.layout(TypeInfoFactory.booleanTypeInfo));
      arguments.add("true");
    }
    Registrations registrations = database.registrations();
    int id =
        registrations.lend(new Signature(kind, parameters, DuckTypes.layout(result)), site, errors);
    loans.own(() -> registrations.takeBack(id));
    return Registrations.name(id) + arguments;
  }
}
