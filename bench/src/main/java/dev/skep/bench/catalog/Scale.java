package dev.skep.bench.catalog;

import static dev.skep.bench.catalog.Subject.check;
import static dev.skep.bench.catalog.Subject.execute;
import static dev.skep.bench.catalog.Subject.number;

import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;

/** A catalog of many functions starts and answers as quickly as one of ten. */
final class Scale {
  private static final int FEW = 10;
  private static final int STARTS = 5;
  private static final int CALLS = 2000;
  private static final double TOLERANCE = 1.25;

  private record Times(double startMillis, double callMillis) {
    @Override
    public String toString() {
      return "start %.0f ms, call %.2f ms".formatted(startMillis, callMillis);
    }
  }

  private interface Step {
    void run() throws Exception;
  }

  private Scale() {}

  static String run(Subject subject, int functions) throws Exception {
    Path jar = subject.jar(0);
    create(subject, jar, 0, FEW);
    Times few = measure(subject);
    create(subject, jar, FEW, functions);
    Times many = measure(subject);
    String findings = "%d functions: %s; %d functions: %s".formatted(FEW, few, functions, many);
    check(many.startMillis() < TOLERANCE * few.startMillis(), findings);
    check(many.callMillis() < TOLERANCE * few.callMillis(), findings);
    return findings;
  }

  private static void create(Subject subject, Path jar, int from, int to) throws Exception {
    try (Connection connection = subject.connect()) {
      for (int i = from; i < to; i++) {
        execute(connection, Subject.replace("f" + i, jar));
      }
    }
  }

  private static Times measure(Subject subject) throws Exception {
    double start = medianMillis(STARTS, subject.server()::restart);
    try (Connection connection = subject.connect()) {
      return new Times(start, medianMillis(CALLS, () -> number(connection, "SELECT f5(0)")));
    }
  }

  private static double medianMillis(int runs, Step step) throws Exception {
    long[] nanos = new long[runs];
    for (int i = 0; i < runs; i++) {
      long start = System.nanoTime();
      step.run();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[runs / 2] / 1e6;
  }
}
