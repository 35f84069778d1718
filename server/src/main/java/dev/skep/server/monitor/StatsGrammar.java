package dev.skep.server.monitor;

import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.StatsCatalog;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.Rights;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code SHOW FUNCTION STATS [name] [BY HOUR|DAY] [LAST n HOURS|DAYS]}. */
final class StatsGrammar implements Grammar {
  private final Catalogs catalogs;
  private final StatsCatalog stats;
  private final StatsRecorder recorder;
  private final FunctionCatalog functions;
  private final InstantSource clock;

  StatsGrammar(
      Catalogs catalogs,
      StatsCatalog stats,
      StatsRecorder recorder,
      FunctionCatalog functions,
      InstantSource clock) {
    this.catalogs = catalogs;
    this.stats = stats;
    this.recorder = recorder;
    this.functions = functions;
    this.clock = clock;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    if (!tokens.accept("SHOW", "FUNCTION", "STATS")) {
      return Optional.empty();
    }
    Name name = tokens.atEnd() || tokens.peek("BY") || tokens.peek("LAST") ? null : tokens.name();
    ChronoUnit step = tokens.accept("BY") ? unit(tokens) : null;
    Instant since = tokens.accept("LAST") ? since(tokens) : null;
    tokens.expectEnd();
    return Optional.of(
        Command.query(Role.READER, columns(step != null), call -> rows(call, name, step, since)));
  }

  private static ChronoUnit unit(Tokens tokens) {
    if (tokens.acceptAny("HOUR", "HOURS")) {
      return ChronoUnit.HOURS;
    }
    if (tokens.acceptAny("DAY", "DAYS")) {
      return ChronoUnit.DAYS;
    }
    throw tokens.error("HOUR or DAY");
  }

  /** The current hour or day is the last of them. */
  private Instant since(Tokens tokens) {
    int count = tokens.integer();
    ChronoUnit unit = unit(tokens);
    if (count == 0 || unit.getDuration().multipliedBy(count).compareTo(StatsCatalog.KEPT) > 0) {
      throw new SkepException(
          ErrorCode.SEMANTIC,
          "LAST takes from 1 hour to %d days. Leave it out for the totals of all time."
              .formatted(StatsCatalog.KEPT.toDays()));
    }
    return clock.instant().truncatedTo(unit).minus(count - 1, unit);
  }

  private static List<ResultColumn> columns(boolean byPeriod) {
    return Command.layout(
        "function version:int "
            + (byPeriod ? "period " : "")
            + "statements:bigint calls:bigint null_results:bigint failures:bigint time_ms:double ns_per_call:bigint");
  }

  private List<Row> rows(
      Invocation call, @Nullable Name name, @Nullable ChronoUnit step, @Nullable Instant since) {
    QualifiedName function = name == null ? null : name.in(call.session().database());
    Rights rights = catalogs.rights(call.session().user());
    if (function != null
        && (!rights.mayCall(function.toString()) || functions.current(function).isEmpty())) {
      throw FunctionCatalog.notFound(function.toString());
    }
    recorder.flush();
    return stats.sums(function, step, since).stream()
        .filter(sum -> rights.mayCall(sum.function()))
        .sorted(
            Comparator.comparing(StatsCatalog.Sum::function)
                .thenComparingInt(StatsCatalog.Sum::version)
                .thenComparing(sum -> Objects.requireNonNullElse(sum.period(), Instant.EPOCH)))
        .map(StatsGrammar::row)
        .toList();
  }

  private static Row row(StatsCatalog.Sum sum) {
    List<@Nullable Object> cells = new ArrayList<>(List.of(sum.function(), sum.version()));
    if (sum.period() != null) {
      cells.add(sum.period());
    }
    cells.addAll(
        List.of(sum.statements(), sum.calls(), sum.nulls(), sum.failures(), sum.micros() / 1e3));
    cells.add(sum.calls() == 0 ? null : Long.valueOf(Math.round(sum.micros() * 1e3 / sum.calls())));
    return new Row(cells);
  }
}
