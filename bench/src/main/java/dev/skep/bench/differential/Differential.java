package dev.skep.bench.differential;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs generated queries on Skep and on a HiveServer2 that sees this machine's files. */
public final class Differential {
  private Differential() {}

  /** The arguments are the project's folder, Hive's URL, the count in thousands, and the seed. */
  public static void main(String[] args) throws IOException, InterruptedException, SQLException {
    Path root = Path.of(args[0]);
    int thousands = args.length > 2 ? Integer.parseInt(args[2]) : 10;
    long seed = args.length > 3 ? Long.parseLong(args[3]) : 1;
    Tally tally = new Tally();
    try (Servers servers =
        new Servers(root, args[1], "skep_differential_" + AwkwardTables.version())) {
      AwkwardTables.create(servers);
      Grammar grammar = new Grammar("expressions.txt", "queries.txt");
      Judge judge = new Judge(servers.skep, servers.hive, grammar);
      Set<String> seen = new HashSet<>();
      for (int round = 0; round < thousands; round++) {
        for (Family family : Family.values()) {
          List<Query> queries =
              generate(grammar, family, Grammar.mix(seed, family + " " + round), seen);
          judge.judge(queries).forEach(verdict -> tally.add(family.name(), verdict));
        }
        tally.print();
      }
    }
    System.exit(tally.passed() ? 0 : 1);
  }

  /** A family's share of a thousand queries, none of which has been seen. */
  private static List<Query> generate(Grammar grammar, Family family, long seed, Set<String> seen) {
    List<Query> queries = new ArrayList<>();
    for (int i = 0; queries.size() < family.perThousand; i++) {
      Query query = new Query(family, grammar.derive(family.symbol, Grammar.mix(seed, "#" + i), 0));
      if (seen.add(query.sql())) {
        queries.add(query);
      }
    }
    return queries;
  }
}
