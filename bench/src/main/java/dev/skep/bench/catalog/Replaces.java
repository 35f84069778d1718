package dev.skep.bench.catalog;

import static dev.skep.bench.catalog.Subject.check;
import static dev.skep.bench.catalog.Subject.column;
import static dev.skep.bench.catalog.Subject.execute;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Callers of a function that keeps being replaced see no error, no stale and no mixed version. */
final class Replaces {
  private static final int CALLERS = 20;

  /** Calls on a constant and on rows, under both of the function's names. */
  private static final String QUERY =
      "SELECT f(0) UNION SELECT f(n) FROM numbers UNION SELECT default.f(n + 1) FROM numbers";

  private Replaces() {}

  static String run(Subject subject, int replaces) throws Exception {
    AtomicInteger acknowledged = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    try (Connection connection = subject.connect();
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      execute(connection, "CREATE TABLE numbers AS SELECT explode(array(1, 2, 3, 4, 5)) AS n");
      execute(connection, Subject.replace("f", subject.jar(0)));
      List<Future<Integer>> callers = new ArrayList<>();
      try {
        for (int i = 0; i < CALLERS; i++) {
          callers.add(threads.submit(() -> call(subject, acknowledged, done)));
        }
        for (int tag = 1; tag <= replaces; tag++) {
          execute(connection, Subject.replace("f", subject.jar(tag)));
          acknowledged.set(tag);
        }
      } finally {
        done.set(true);
      }
      int calls = 0;
      for (Future<Integer> caller : callers) {
        calls += caller.get();
      }
      return "%d connections ran %d statements across %d replaces"
          .formatted(CALLERS, calls, replaces);
    }
  }

  private static int call(Subject subject, AtomicInteger acknowledged, AtomicBoolean done)
      throws SQLException {
    try (Connection connection = subject.connect()) {
      int calls = 0;
      do {
        int oldest = acknowledged.get();
        List<String> tags = column(connection, QUERY);
        check(tags.size() == 1, "One statement ran the versions " + tags);
        check(Integer.parseInt(tags.getFirst()) >= oldest, tags + " ran after " + oldest);
        calls++;
      } while (!done.get());
      return calls;
    }
  }
}
