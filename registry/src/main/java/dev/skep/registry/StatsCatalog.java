package dev.skep.registry;

import dev.skep.model.QualifiedName;
import dev.skep.protocol.function.FunctionUse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What each version of a permanent function has done, by the hour. It goes when the version does.
 */
public final class StatsCatalog {
  /** How long hours are kept apart. Older ones count in the totals only. */
  public static final Duration KEPT = Duration.ofDays(30);

  private static final String COLUMNS = "statements, calls, micros, null_results, failures";
  private static final String SUMS =
      "sum(statements) AS statements, sum(calls) AS calls, sum(micros) AS micros, sum(null_results) AS null_results, sum(failures) AS failures";
  private static final String OR_ADD =
      """
      ON CONFLICT (database_name, function_name, version, hour_start) DO UPDATE SET
        statements = function_stats.statements + excluded.statements,
        calls = function_stats.calls + excluded.calls,
        micros = function_stats.micros + excluded.micros,
        null_results = function_stats.null_results + excluded.null_results,
        failures = function_stats.failures + excluded.failures
      """;
  private static final String INSERT =
      "INSERT INTO function_stats (database_name, function_name, version, hour_start, "
          + COLUMNS
          + ") ";

  /**
   * One statement's use of a function named {@code database.name}, and when that statement ended.
   */
  public record Sample(FunctionUse use, String user, Instant at) {}

  /** The last statement that called any version of a function. */
  public record LastCall(String user, Instant at) {}

  /**
   * @param period when it began; null for a total
   */
  public record Sum(
      String function,
      int version,
      @Nullable Instant period,
      long statements,
      long calls,
      long micros,
      long nulls,
      long failures) {}

  private record Version(String database, String name, int number) {
    static Version of(FunctionUse use) {
      String[] parts = use.name().split("\\.", 2);
      return new Version(parts[0], parts[1], use.version());
    }
  }

  private final Catalog catalog;

  public StatsCatalog(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Leaves out the samples of versions that have been dropped, even if they were made anew. */
  public void add(List<Sample> samples) {
    Map<Version, List<Sample>> byVersion =
        samples.stream().collect(Collectors.groupingBy(sample -> Version.of(sample.use())));
    catalog.update(handle -> byVersion.forEach((version, own) -> add(handle, version, own)));
  }

  private static void add(Handle handle, Version version, List<Sample> samples) {
    long createdAt =
        handle
            .select(
                "SELECT created_at FROM function_versions WHERE database_name = ? AND name = ? AND version = ?",
                version.database(),
                version.name(),
                version.number())
            .mapTo(long.class)
            .findOne()
            .orElse(Long.MAX_VALUE);
    Sample last = Collections.max(samples.reversed(), Comparator.comparing(Sample::at));
    handle.execute(
        """
        UPDATE function_versions SET called_by = ?, called_at = ?
        WHERE database_name = ? AND name = ? AND version = ? AND called_at <= ? AND created_at <= ?
        """,
        last.user(),
        last.at().toEpochMilli(),
        version.database(),
        version.name(),
        version.number(),
        last.at().toEpochMilli(),
        last.at().toEpochMilli());
    samples.stream()
        .filter(sample -> sample.at().toEpochMilli() >= createdAt)
        .collect(Collectors.groupingBy(sample -> sample.at().truncatedTo(ChronoUnit.HOURS)))
        .forEach(
            (hour, own) -> {
              FunctionUse sum =
                  own.stream().map(Sample::use).reduce(FunctionUse::plus).orElseThrow();
              handle.execute(
                  INSERT + "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) " + OR_ADD,
                  version.database(),
                  version.name(),
                  version.number(),
                  hour.toEpochMilli(),
                  own.size(),
                  sum.calls(),
                  Math.ceilDiv(sum.nanos(), 1000),
                  sum.nulls(),
                  sum.failures());
            });
  }

  /** By {@code database.name}, for the functions that have been called. */
  public Map<String, LastCall> lastCalls() {
    Map<String, LastCall> calls = new HashMap<>();
    catalog
        .read(
            handle ->
                handle
                    .select(
                        "SELECT database_name || '.' || name, called_by, called_at FROM function_versions WHERE called_at > 0 ORDER BY called_at")
                    .map(
                        (row, _) ->
                            Map.entry(
                                row.getString(1),
                                new LastCall(
                                    row.getString(2), Instant.ofEpochMilli(row.getLong(3)))))
                    .list())
        .forEach(call -> calls.put(call.getKey(), call.getValue()));
    return calls;
  }

  /** Merges the hours that are older than {@link #KEPT} into one row for each version. */
  public void compact(Instant now) {
    String old = " FROM function_stats WHERE hour_start > 0 AND hour_start < ?";
    long cutoff = now.minus(KEPT).truncatedTo(ChronoUnit.DAYS).toEpochMilli();
    if (catalog.read(
            handle -> handle.select("SELECT count(*)" + old, cutoff).mapTo(long.class).one())
        > 0) {
      catalog.update(
          handle -> {
            handle.execute(
                INSERT
                    + "SELECT database_name, function_name, version, 0, "
                    + SUMS
                    + old
                    + " GROUP BY database_name, function_name, version "
                    + OR_ADD,
                cutoff);
            handle.execute("DELETE" + old, cutoff);
          });
    }
  }

  /**
   * Sums by version, in no order.
   *
   * @param function null for all
   * @param step hours or days, to sum by period too
   * @param since null for all time
   */
  public List<Sum> sums(
      @Nullable QualifiedName function, @Nullable ChronoUnit step, @Nullable Instant since) {
    String period =
        step == null ? "0" : "hour_start - hour_start % " + step.getDuration().toMillis();
    List<Object> arguments = new ArrayList<>();
    arguments.add(Math.max(since == null ? 0 : since.toEpochMilli(), step == null ? 0 : 1));
    if (function != null) {
      arguments.addAll(List.of(function.database(), function.name()));
    }
    String sql =
        "SELECT database_name, function_name, version, "
            + period
            + " AS period, "
            + SUMS
            + " FROM function_stats WHERE hour_start >= ?"
            + (function == null ? "" : " AND database_name = ? AND function_name = ?")
            + " GROUP BY 1, 2, 3, 4";
    return catalog.read(
        handle ->
            handle
                .select(sql, arguments.toArray())
                .map(
                    (row, _) ->
                        new Sum(
                            row.getString("database_name") + "." + row.getString("function_name"),
                            row.getInt("version"),
                            step == null ? null : Instant.ofEpochMilli(row.getLong("period")),
                            row.getLong("statements"),
                            row.getLong("calls"),
                            row.getLong("micros"),
                            row.getLong("null_results"),
                            row.getLong("failures")))
                .list());
  }
}
