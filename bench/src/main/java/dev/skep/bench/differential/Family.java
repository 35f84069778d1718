package dev.skep.bench.differential;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** The kinds of generated query. Those that need Tez are few, because Hive is slow on them. */
enum Family {
  EXPRESSION("any", 819, 30, "SELECT a.id, %s FROM t a"),
  GROUPED("aggregate", 50, 10, "SELECT a.g, %s FROM t a GROUP BY a.g"),
  UNGROUPED("aggregate", 20, 10, "SELECT count(*) AS n, %s FROM t a"),
  WINDOW("window", 25, 5, "SELECT a.id, %s FROM t a"),
  SCAN("scan", 45),
  JOIN("join", 10),
  SUBQUERY("subquery", 9),
  SET("set", 6),
  GROUPING("grouping", 6),
  ORDER("order", 5),
  SCRIPT("script", 5);

  final String symbol;
  final int perThousand;

  /** How many queries Hive answers at once, as the columns of one. */
  final int batchSize;

  private final String frame;

  Family(String symbol, int perThousand) {
    this(symbol, perThousand, 1, "");
  }

  Family(String symbol, int perThousand, int batchSize, String frame) {
    this.symbol = symbol;
    this.perThousand = perThousand;
    this.batchSize = batchSize;
    this.frame = frame;
  }

  String sql(List<Tree> trees) {
    if (frame.isEmpty()) {
      return trees.getFirst().sql("a");
    }
    StringJoiner items = new StringJoiner(", ");
    IntStream.range(0, trees.size()).forEach(i -> items.add(trees.get(i).sql("a") + " AS v" + i));
    return frame.replace("%s", items.toString());
  }
}
