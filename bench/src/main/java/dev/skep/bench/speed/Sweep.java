package dev.skep.bench.speed;

import dev.skep.bench.ScratchServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Finds the slow built-ins: calls each on the first arguments that suit it, and sorts by CPU time
 * per row.
 */
public final class Sweep {

  /** A function that makes nothing but NULL of some arguments gets the next ones. */
  private static final List<String> ARGUMENTS =
      List.of(
          "a",
          "p",
          "s",
          "d",
          "j",
          "t",
          "b",
          "f",
          "json, '$.a'",
          "url, 'HOST'",
          "a, 'a'",
          "a, a",
          "d, 0.5",
          "j, 0.5",
          "d, j",
          "j, i",
          "s, 3",
          "s, 'or'",
          "s, 256",
          "t, 'MM'",
          "t, i",
          "t, w",
          "t, 'MO'",
          "s, 'or', 'x'",
          "s, ' ', 2",
          "s, 20, ' '",
          "j, 10, 16",
          "f, s, w",
          "");

  private record Cost(String call, long nanos) {}

  private Sweep() {}

  /** Takes the checkout's folder, the number of rows, and a pattern for the functions' names. */
  public static void main(String[] arguments) throws Exception {
    int rows = Integer.parseInt(arguments[1]);
    Pattern only = Pattern.compile(arguments[2]);
    List<Cost> costs = new ArrayList<>();
    try (var server = new ScratchServer(Path.of(arguments[0]), "worker.max=1");
        Connection connection = server.connect(false, "bench");
        Statement statement = connection.createStatement()) {
      statement.execute(createTable(rows));
      statement.execute("CREATE TABLE one STORED AS PARQUET AS SELECT * FROM sweep WHERE j = 77");
      for (String name : names(statement)) {
        if (!name.matches("\\w+") || !only.matcher(name).find()) {
          continue;
        }
        for (String given : ARGUMENTS) {
          String call = "`" + name + "`(" + given + ")";
          // Only an aggregate can stand beside GROUP BY, and no aggregate beside a plain column.
          String query = "SELECT count(v) FROM (SELECT k, " + call + " AS v FROM %s) q";
          String suiting =
              answers(statement, query.formatted("one"))
                  ? ""
                  : answers(statement, query.formatted("one GROUP BY k")) ? " GROUP BY k" : null;
          if (suiting != null) {
            String sql = query.formatted("sweep" + suiting);
            boolean warmed = answers(statement, sql);
            long before = cpuNanos(server);
            if (warmed && answers(statement, sql)) {
              costs.add(new Cost(call.replace("`", ""), (cpuNanos(server) - before) / rows));
              System.err.println(costs.getLast());
            }
            break;
          }
        }
      }
    }
    costs.sort(Comparator.comparingLong(Cost::nanos).reversed());
    costs.forEach(cost -> System.out.printf("%8d ns  %s%n", cost.nanos(), cost.call()));
  }

  private static String createTable(int rows) {
    return """
      CREATE TABLE sweep STORED AS PARQUET AS
      SELECT n %% 1000 AS k, n %% 50 AS i, n AS j, 1672531200L + n * 311 AS l, n / 7 AS d, cast(n / 7 AS decimal(12,2)) AS m,
        concat('some words ', n) AS s, from_unixtime(1672531200L + n * 311) AS w, cast(from_unixtime(1672531200L + n * 311) AS timestamp) AS t,
        cast(string(n) AS binary) AS b, n %% 3 = 0 AS f, array(string(n), 'b', 'a') AS a, map('a', string(n), 'b', 'c') AS p,
        concat('{"a":', n, ',"b":"text"}') AS json, concat('https://example.com/', n, '?a=b') AS url
      FROM (SELECT posexplode(split(space(%d), ' ')) AS (n, blank)) numbers"""
        .formatted(rows - 1);
  }

  private static List<String> names(Statement statement) throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet result = statement.executeQuery("SHOW FUNCTIONS")) {
      while (result.next()) {
        names.add(result.getString(1));
      }
    }
    return names;
  }

  private static boolean answers(Statement statement, String count) {
    try (ResultSet result = statement.executeQuery(count)) {
      return result.next() && result.getLong(1) > 0;
    } catch (SQLException refused) {
      return false;
    }
  }

  private static long cpuNanos(ScratchServer server) {
    return server.workers().stream()
        .mapToLong(worker -> worker.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
        .sum();
  }
}
