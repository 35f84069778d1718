package dev.skep.jdbc;

import java.util.List;

/**
 * A view of a running statement, safe on any thread. Get it with {@code
 * statement.unwrap(StatementMonitor.class)}.
 */
public interface StatementMonitor {
  /** How far the latest execution has got, from 0 to 1. */
  double progress();

  /** The lines of the latest execution's log that have arrived since the last call. */
  List<String> takeLog();
}
