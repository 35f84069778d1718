package dev.skep.server.verify;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.skep.server.syntax.Script;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a script's queries on two servers, and reports on each statement. */
final class Verification {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}$\\s]+)}");

  private enum Verdict {
    AGREE,
    DIFFER,
    FAILED,
    SKIPPED
  }

  private final Connection old;
  private final Connection skep;
  private final int mostRows;
  private final PrintWriter out;
  private final Multiset<Verdict> verdicts = EnumMultiset.create(Verdict.class);

  Verification(Connection old, Connection skep, int mostRows, PrintWriter out) {
    this.old = old;
    this.skep = skep;
    this.mostRows = mostRows;
    this.out = out;
  }

  /** Whether every query that was run gave the same rows. */
  boolean run(Script script) {
    for (Script.Entry entry : script.entries()) {
      String server = "Skep";
      try {
        String sql = substituted(entry.text());
        ScriptStatement statement = ScriptStatement.of(sql);
        if (statement.kind() == ScriptStatement.Kind.OTHER) {
          report(entry, Verdict.SKIPPED, "it is not a plain query, and may write", List.of());
        } else if (statement.kind() == ScriptStatement.Kind.SETUP) {
          execute(skep, sql);
          server = "The old server";
          execute(old, sql);
        } else {
          Result ours = Result.of(skep, sql, mostRows);
          server = "The old server";
          Result theirs = Result.of(old, sql, mostRows);
          Comparison comparison = Comparison.of(statement, theirs, ours);
          String figures =
              "%d %s, old server %d ms, Skep %d ms"
                  .formatted(
                      theirs.rows().size(),
                      theirs.rows().size() == 1 ? "row" : "rows",
                      theirs.time().toMillis(),
                      ours.time().toMillis());
          report(
              entry,
              comparison.agree() ? Verdict.AGREE : Verdict.DIFFER,
              figures,
              comparison.remarks());
        }
      } catch (SQLException e) {
        report(
            entry,
            Verdict.FAILED,
            server + " says:",
            List.of(String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
      }
    }
    out.printf(
        "%d agree, %d differ, %d failed, %d skipped%n",
        verdicts.count(Verdict.AGREE),
        verdicts.count(Verdict.DIFFER),
        verdicts.count(Verdict.FAILED),
        verdicts.count(Verdict.SKIPPED));
    out.flush();
    return !verdicts.contains(Verdict.DIFFER) && !verdicts.contains(Verdict.FAILED);
  }

  /** Variables are put in first, so that what is judged to be a query is what the servers run. */
  private String substituted(String sql) throws SQLException {
    Map<String, String> values = new HashMap<>();
    for (String name : VARIABLE.matcher(sql).results().map(found -> found.group(1)).toList()) {
      try (Statement statement = skep.createStatement();
          var answer =
              statement.executeQuery("SET " + (name.contains(":") ? name : "hivevar:" + name))) {
        if (answer.next()
            && answer.getString(1).split("=", 2) instanceof String[] pair
            && pair.length == 2) {
          values.put(name, pair[1]);
        }
      }
    }
    return VARIABLE
        .matcher(sql)
        .replaceAll(
            found -> Matcher.quoteReplacement(values.getOrDefault(found.group(1), found.group())));
  }

  private static void execute(Connection server, String sql) throws SQLException {
    try (Statement statement = server.createStatement()) {
      statement.execute(sql);
    }
  }

  private void report(Script.Entry entry, Verdict verdict, String detail, List<String> remarks) {
    verdicts.add(verdict);
    String start = entry.text().replaceAll("\\s+", " ");
    out.printf(
        "line %d: %s (%.50s): %s%n",
        entry.line(), verdict.name().toLowerCase(Locale.ROOT), start, detail);
    remarks.forEach(remark -> out.println("    " + remark));
    out.flush();
  }
}
