package dev.skep.bench.differential;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Counts verdicts, and prints the evidence of each once. */
final class Tally {
  private final Map<String, Integer> outcomes = new TreeMap<>();
  private final Map<String, Integer> groups = new TreeMap<>();
  private final Set<String> printed = new HashSet<>(Set.of(""));

  void add(String group, Judge.Verdict verdict) {
    groups.merge(group, 1, Integer::sum);
    outcomes.merge(verdict.outcome(), 1, Integer::sum);
    if (printed.add(verdict.evidence())) {
      System.out.println("## " + verdict.outcome() + "\n" + verdict.evidence());
    }
  }

  void print() {
    int total = groups.values().stream().mapToInt(Integer::intValue).sum();
    System.out.println("== " + total + " queries: " + groups);
    outcomes.forEach((outcome, count) -> System.out.printf("== %6d %s%n", count, outcome));
  }

  boolean passed() {
    return !outcomes.containsKey(Judge.UNEXPLAINED);
  }
}
