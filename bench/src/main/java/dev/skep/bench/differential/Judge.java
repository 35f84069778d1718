package dev.skep.bench.differential;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares the two servers on a query, and shrinks and explains a difference. */
final class Judge {
  /** The outcome is one of few phrases, by which verdicts are counted. */
  record Verdict(String outcome, String evidence) {}

  static final String UNEXPLAINED = "UNEXPLAINED";

  private static final int SLOW_TRIES = 3;

  private static final Pattern INNERMOST = Pattern.compile("\\([^()]*\\)");

  /** The symbols that are scalar expressions. Hive answers those much sooner than a whole query. */
  private static final Set<String> SCALARS =
      Set.of(
          "any", "value", "untimed", "cast", "choice", "bool", "num", "int", "whole", "dec", "real",
          "string", "text", "date", "ts", "zoned", "days", "months", "bin", "ints", "texts",
          "array", "map", "struct", "shape");

  private final Server skep;
  private final Peer hive;
  private final Grammar grammar;
  private final KnownDifferences known = new KnownDifferences();

  Judge(Server skep, Peer hive, Grammar grammar) {
    this.skep = skep;
    this.hive = hive;
    this.grammar = grammar;
  }

  /** The queries are of one family. */
  List<Verdict> judge(List<Query> queries) throws IOException, SQLException {
    List<Answer> answers = askBoth(queries);
    List<Verdict> verdicts = new ArrayList<>();
    for (int i = 0; i < queries.size(); i++) {
      verdicts.add(judge(queries.get(i), answers.get(i)));
    }
    return verdicts;
  }

  /** Gives Skep's answers. A query that fails there would likely spoil one of Hive's batches. */
  private List<Answer> askBoth(List<Query> queries) throws IOException, SQLException {
    List<Answer> answers = new ArrayList<>();
    List<Query> sound = new ArrayList<>();
    for (Query query : queries) {
      answers.add(skep.ask(query.sql()));
      if (!answers.getLast().failed()) {
        sound.add(query);
      }
    }
    hive.prefetch(sound);
    return answers;
  }

  private Verdict judge(Query query, Answer answer) throws IOException, SQLException {
    if (difference(query, answer).isEmpty()) {
      return answer.failed()
          ? new Verdict("both refuse", query.sql() + "\n%.300s".formatted(answer.error()))
          : new Verdict("same answer", "");
    }
    Answer expected = hive.ask(query.sql());
    if (expected.failed()) {
      return new Verdict("only Skep answers", query.sql() + "\n%.300s".formatted(expected.error()));
    }
    // Shrinking makes sure that a known fault hides no other, but is slow where Hive needs Tez.
    boolean skips =
        Set.of(Family.WINDOW, Family.JOIN, Family.SUBQUERY).contains(query.family())
            && difference(query, answer)
                .flatMap(report -> known.reason(query.sql(), report))
                .isPresent();
    Query least = skips ? query : shrink(query);
    if (difference(least, skep.ask(least.sql())).isEmpty()) {
      least = query;
    }
    Answer shrunk = skep.ask(least.sql());
    String report = difference(least, shrunk).orElse("Skep's answer varies");
    String evidence = least.sql() + "\n" + report;
    Optional<String> reason = known.reason(least.sql(), report);
    if (reason.isPresent()) {
      return new Verdict(reason.get(), evidence);
    }
    Answer plain = hive.askWithout("hive.cbo.enable", least.sql());
    return !plain.failed() && plain.difference(shrunk, isOrdered(least.sql())).isEmpty()
        ? new Verdict("same answer as Hive without its cost-based optimizer", evidence)
        : new Verdict(UNEXPLAINED, evidence);
  }

  private static boolean isOrdered(String sql) {
    String outer = INNERMOST.matcher(sql).replaceAll("");
    return outer.equals(sql) ? sql.contains("ORDER BY") : isOrdered(outer);
  }

  private Optional<String> difference(Query query, Answer answer) throws IOException, SQLException {
    boolean ordered = isOrdered(query.sql());
    return hive.glance(query).difference(answer, ordered).isEmpty()
        ? Optional.empty()
        : hive.ask(query.sql()).difference(answer, ordered);
  }

  private Query shrink(Query query) throws IOException, SQLException {
    Tree tree = query.tree();
    Optional<Query> smaller =
        leastDiffering(
            query,
            tree.all()
                .filter(part -> SCALARS.contains(part.symbol()) && !part.parts().isEmpty())
                .map(part -> new Query(Family.EXPRESSION, part)));
    if (smaller.isEmpty()) {
      smaller =
          leastDiffering(
              query,
              tree.all()
                  .filter(part -> !part.parts().isEmpty())
                  .flatMap(part -> standIns(part).map(other -> tree.replace(part, other)))
                  .map(changed -> new Query(query.family(), changed)));
    }
    return smaller.isPresent() ? shrink(smaller.get()) : query;
  }

  private Stream<Tree> standIns(Tree part) {
    return Stream.concat(
        grammar.simplest(part.symbol()).stream(),
        part.all()
            .filter(
                below ->
                    below.symbol().equals(part.symbol())
                        || (SCALARS.contains(part.symbol())
                            && part.parts().contains(below)
                            && SCALARS.contains(below.symbol()))));
  }

  private Optional<Query> leastDiffering(Query query, Stream<Query> candidates)
      throws IOException, SQLException {
    List<Query> shorter =
        candidates
            .filter(each -> each.sql().length() < query.sql().length())
            .distinct()
            .sorted(Comparator.comparingInt(each -> each.sql().length()))
            .toList();
    // Each try that Hive cannot answer in a batch takes it about a second.
    if (!shorter.isEmpty() && shorter.getFirst().family().batchSize == 1) {
      shorter = shorter.stream().limit(SLOW_TRIES).toList();
    }
    List<Answer> answers = askBoth(shorter);
    for (int i = 0; i < shorter.size(); i++) {
      Query candidate = shorter.get(i);
      Answer expected = hive.glance(candidate);
      if (!expected.failed()
          && expected.difference(answers.get(i), isOrdered(candidate.sql())).isPresent()) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }
}
