package dev.skep.server.monitor;

import dev.skep.model.QualifiedName;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.StatsCatalog;
import dev.skep.server.function.Dependents;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.Rights;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code SHOW FUNCTION USAGE [name]}. */
record UsageGrammar(
    Catalogs catalogs,
    StatsCatalog stats,
    StatsRecorder recorder,
    FunctionCatalog functions,
    Supplier<Dependents> dependents)
    implements Grammar {
  @Override
  public Optional<Command> parse(Tokens tokens) {
    if (!tokens.accept("SHOW", "FUNCTION", "USAGE")) {
      return Optional.empty();
    }
    Name name = tokens.atEnd() ? null : tokens.name();
    tokens.expectEnd();
    return Optional.of(
        Command.query(
            Role.DEVELOPER,
            Command.strings("function", "views", "functions", "last_called_by", "last_called_at"),
            call -> rows(call, name)));
  }

  private List<Row> rows(Invocation call, @Nullable Name name) {
    QualifiedName only = name == null ? null : name.in(call.session().database());
    Rights rights = catalogs.rights(call.session().user());
    List<FunctionInfo> listed =
        only == null
            ? functions.list()
            : List.of(
                functions
                    .current(only)
                    .filter(_ -> rights.mayCall(only.toString()))
                    .orElseThrow(() -> FunctionCatalog.notFound(only.toString()))
                    .info());
    recorder.flush();
    Map<String, StatsCatalog.LastCall> calls = stats.lastCalls();
    Dependents users = dependents.get();
    return listed.stream()
        .map(FunctionInfo::name)
        .filter(rights::mayCall)
        .sorted()
        .map(
            function -> {
              StatsCatalog.LastCall last = calls.get(function);
              return Row.of(
                  function,
                  String.join(
                      ", ",
                      users.views().get(function).stream()
                          .filter(view -> isListed(call, view))
                          .toList()),
                  String.join(
                      ", ",
                      users.functions().get(function).stream().filter(rights::mayCall).toList()),
                  last == null ? null : last.user(),
                  last == null ? null : last.at().truncatedTo(ChronoUnit.SECONDS));
            })
        .toList();
  }

  private boolean isListed(Invocation call, String view) {
    return catalogs.tables(call.session(), view.substring(0, view.indexOf('.'))).stream()
        .anyMatch(table -> table.name().toString().equals(view));
  }
}
