package dev.skep.bench.differential;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;

/**
 * Derives SQL from the rules in text files. An unindented line names a symbol. The lines below it
 * hold its forms, separated by a semicolon between spaces: after "=" those that end a derivation,
 * the simplest first, and after "&gt;" those that deepen it. Lines are equally likely, and so are
 * the forms in a line. {@link Tree} explains what a form may hold.
 */
final class Grammar {
  private record Rule(List<List<String>> leaves, List<List<String>> branches) {}

  /** By depth, the chance that a derivation goes on. */
  private static final List<Double> DEEPENING = List.of(1.0, 1.0, 0.4, 0.25, 0.15);

  private final Map<String, Rule> rules = new HashMap<>();

  Grammar(String... resources) {
    for (String resource : resources) {
      String symbol = "";
      for (String line : Resource.lines(resource)) {
        if (line.startsWith(" ")) {
          Rule rule = rule(symbol);
          (line.charAt(2) == '=' ? rule.leaves() : rule.branches())
              .add(List.of(line.substring(3).split(" ; ")));
        } else {
          symbol = line;
          rules.put(symbol, new Rule(new ArrayList<>(), new ArrayList<>()));
        }
      }
    }
  }

  Tree derive(String symbol, long seed, int depth) {
    Rule rule = rule(symbol);
    SplittableRandom random = new SplittableRandom(seed);
    boolean deepens =
        random.nextDouble() < (depth < DEEPENING.size() ? DEEPENING.get(depth) : 0)
            ? !rule.branches().isEmpty()
            : rule.leaves().isEmpty();
    List<List<String>> lines = deepens ? rule.branches() : rule.leaves();
    // Forms draw lots, so that a new one changes only the queries that pick it, and Hive's stored
    // answers to the others stay useful.
    String form =
        Collections.max(
                lines.get(random.nextInt(lines.size())),
                Comparator.comparingLong(each -> mix(seed, each)))
            .strip();
    int below = rule.leaves().isEmpty() ? Math.max(depth, 2) : depth + 1;
    List<Tree> parts = new ArrayList<>();
    for (Matcher slot = Tree.SLOT.matcher(form); slot.find(); ) {
      String name = slot.group("name");
      long own = mix(seed, name == null ? "part " + parts.size() : name);
      parts.add(derive(slot.group("symbol"), own, below));
    }
    return new Tree(symbol, form, parts);
  }

  /** The simplest trees that can stand for the symbol. */
  List<Tree> simplest(String symbol) {
    return rule(symbol).leaves().stream()
        .limit(1)
        .map(line -> new Tree(symbol, line.getFirst().strip(), List.of()))
        .toList();
  }

  static long mix(long seed, String text) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + text.hashCode()).nextLong();
  }

  private Rule rule(String symbol) {
    return requireNonNull(rules.get(symbol), symbol);
  }
}
