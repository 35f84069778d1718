package dev.skep.engine.duckdb;

import dev.skep.engine.builtin.DuckTypes.Layout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;

/**
 * The scalar and aggregate functions that DuckDB knows, and their callbacks. DuckDB cannot forget a
 * function, so each is lent to one call site at a time and then reused for the same signature.
 */
final class Registrations {
  private final DuckDb database;
  private final Map<Signature, Deque<Integer>> free = new HashMap<>();
  private final Map<Integer, Loan> loans = new ConcurrentHashMap<>();
  private final long scalar = Upcalls.procedure((info, in, out, _, _) -> scalar(info, in, out));
  private final long stateSize = Upcalls.function((_, _, _, _, _) -> AggregateSite.STATE_BYTES);
  private final long initialize =
      Upcalls.function((_, state, _, _, _) -> AggregateSite.initialize(state));
  private final long update =
      Upcalls.procedure((info, in, states, _, _) -> update(info, in, states));
  private final long combine =
      Upcalls.procedure((info, a, b, count, _) -> combine(info, a, b, count));
  private final long finish = Upcalls.procedure(this::finish);
  private final long destroy =
      Upcalls.procedure((states, count, _, _, _) -> destroy(states, count));
  private int lastId;

  /** How DuckDB may treat a function. */
  enum Kind {
    PURE_SCALAR,
    VOLATILE_SCALAR,
    AGGREGATE
  }

  record Signature(Kind kind, List<Layout> parameters, Layout result) {}

  private record Loan(Signature signature, Object site, Errors errors) {}

  Registrations(DuckDb database) {
    this.database = database;
  }

  static String name(int id) {
    return "skep_f" + id;
  }

  /**
   * @param site a {@link ScalarSite} or {@link AggregateSite}, as the signature says
   */
  synchronized int lend(Signature signature, Object site, Errors errors) {
    Integer id = free.computeIfAbsent(signature, _ -> new ArrayDeque<>()).poll();
    if (id == null) {
      id = ++lastId;
      register(id, signature);
    }
    loans.put(id, new Loan(signature, site, errors));
    return id;
  }

  synchronized void takeBack(int id) {
    Loan loan = Objects.requireNonNull(loans.remove(id));
    Objects.requireNonNull(free.get(loan.signature())).push(id);
  }

  private void register(int id, Signature signature) {
    long connection = database.borrow();
    try (LogicalTypes types = new LogicalTypes()) {
      long state =
          signature.kind() == Kind.AGGREGATE
              ? registerAggregate(connection, id, signature, types)
              : registerScalar(connection, id, signature, types);
      if (Api.failed(state)) {
        throw new IllegalStateException("DuckDB refuses the function " + signature);
      }
    } finally {
      database.release(connection);
    }
  }

  private long registerScalar(long connection, int id, Signature signature, LogicalTypes types) {
    long function = Api.CREATE_SCALAR_FUNCTION.call();
    Api.SCALAR_FUNCTION_SET_NAME.call(function, name(id), 0);
    for (Layout parameter : signature.parameters()) {
      Api.SCALAR_FUNCTION_ADD_PARAMETER.call(function, types.of(parameter));
    }
    Api.SCALAR_FUNCTION_SET_RETURN_TYPE.call(function, types.of(signature.result()));
    Api.SCALAR_FUNCTION_SET_SPECIAL_HANDLING.call(function);
    if (signature.kind() == Kind.VOLATILE_SCALAR) {
      Api.SCALAR_FUNCTION_SET_VOLATILE.call(function);
    }
    Api.SCALAR_FUNCTION_SET_EXTRA_INFO.call(function, id);
    Api.SCALAR_FUNCTION_SET_FUNCTION.call(function, scalar);
    long state = Api.REGISTER_SCALAR_FUNCTION.call(connection, function);
    Api.DESTROY_SCALAR_FUNCTION.destroy(function);
    return state;
  }

  private long registerAggregate(long connection, int id, Signature signature, LogicalTypes types) {
    long function = Api.CREATE_AGGREGATE_FUNCTION.call();
    Api.AGGREGATE_FUNCTION_SET_NAME.call(function, name(id), 0);
    for (Layout parameter : signature.parameters()) {
      Api.AGGREGATE_FUNCTION_ADD_PARAMETER.call(function, types.of(parameter));
    }
    Api.AGGREGATE_FUNCTION_SET_RETURN_TYPE.call(function, types.of(signature.result()));
    Api.AGGREGATE_FUNCTION_SET_SPECIAL_HANDLING.call(function);
    Api.AGGREGATE_FUNCTION_SET_EXTRA_INFO.call(function, id);
    Api.AGGREGATE_FUNCTION_SET_FUNCTIONS.call(
        function, stateSize, initialize, update, combine, finish);
    Api.AGGREGATE_FUNCTION_SET_DESTRUCTOR.call(function, destroy);
    long state = Api.REGISTER_AGGREGATE_FUNCTION.call(connection, function);
    Api.DESTROY_AGGREGATE_FUNCTION.destroy(function);
    return state;
  }

  private void scalar(long info, long input, long output) {
    guard(
        info,
        Api.SCALAR_FUNCTION_GET_EXTRA_INFO,
        Api.SCALAR_FUNCTION_SET_ERROR,
        (site, _) -> ((ScalarSite) site).execute(input, output));
  }

  private void update(long info, long input, long states) {
    aggregate(info, (site, id) -> ((AggregateSite) site).update(id, input, states));
  }

  private void combine(long info, long sources, long targets, long count) {
    aggregate(
        info, (site, id) -> ((AggregateSite) site).combine(id, sources, targets, (int) count));
  }

  private void finish(long info, long states, long output, long count, long offset) {
    aggregate(
        info,
        (site, _) -> ((AggregateSite) site).finish(states, output, (int) count, (int) offset));
  }

  /** DuckDB does not say whose states these are, so each names its function. */
  private void destroy(long states, long count) {
    for (int i = 0; i < count; i++) {
      int id = AggregateSite.functionOf(states, i);
      if (id != 0) {
        Loan loan = loans.get(id);
        if (loan != null) {
          try {
            ((AggregateSite) loan.site()).destroy(states, (int) count);
          } catch (Throwable thrown) {
            // A destructor cannot fail the query, and the buffers go with the statement anyway.
            loan.errors().carry(thrown);
          }
        }
        return;
      }
    }
  }

  private void aggregate(long info, ObjIntConsumer<Object> work) {
    guard(info, Api.AGGREGATE_FUNCTION_GET_EXTRA_INFO, Api.AGGREGATE_FUNCTION_SET_ERROR, work);
  }

  private void guard(long info, Api getId, Api setError, ObjIntConsumer<Object> work) {
    int id = (int) getId.call(info);
    Loan loan = loans.get(id);
    if (loan == null) {
      setError.call(info, "the statement has ended", 0);
      return;
    }
    try {
      work.accept(loan.site(), id);
    } catch (Throwable thrown) {
      setError.call(info, loan.errors().carry(thrown), 0);
    }
  }
}
