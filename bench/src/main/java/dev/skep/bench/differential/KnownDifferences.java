package dev.skep.bench.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The rules that tell Hive's own faults from Skep's. */
final class KnownDifferences {
  private record Rule(String reason, Pattern query, Pattern report) {}

  private final List<Rule> rules = new ArrayList<>();

  KnownDifferences() {
    List<String> lines = Resource.lines("known.txt");
    for (int i = 0; i < lines.size(); i += 3) {
      rules.add(new Rule(lines.get(i), pattern(lines.get(i + 1)), pattern(lines.get(i + 2))));
    }
  }

  Optional<String> reason(String sql, String report) {
    return rules.stream()
        .filter(rule -> rule.query().matcher(sql).find() && rule.report().matcher(report).find())
        .map(Rule::reason)
        .findFirst();
  }

  private static Pattern pattern(String line) {
    return Pattern.compile(line.strip(), Pattern.DOTALL);
  }
}
