package dev.skep.server.function;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.skep.model.QualifiedName;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.Tables;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.worker.Workers;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views and the functions in SQL whose texts call each permanent function. */
public record Dependents(SetMultimap<String, String> views, SetMultimap<String, String> functions) {

  static Dependents find(Tables tables, FunctionCatalog catalog, Workers workers) {
    Set<String> builtins =
        workers.builtins().stream().map(FunctionInfo::name).collect(Collectors.toSet());
    var found = new Dependents(TreeMultimap.create(), TreeMultimap.create());
    for (StoredTable stored : tables.views()) {
      // A view's text names permanent functions in full.
      calls(
              Objects.toString(
                  stored.table().viewText(), String.valueOf(stored.table().materializedQuery())),
              _ -> null)
          .forEach(called -> found.views.put(called, stored.table().name().toString()));
    }
    catalog
        .inSql()
        .forEach(
            (name, routine) ->
                calls(
                        routine.body(),
                        bare ->
                            builtins.contains(bare) ? null : name.substring(0, name.indexOf('.')))
                    .forEach(called -> found.functions.put(called, name)));
    return found;
  }

  /** Says what would stop working without the function, if anything. */
  Optional<String> describe(QualifiedName function) {
    String name = function.toString();
    List<String> all =
        Stream.concat(
                views.get(name).stream().map(view -> "view " + view),
                functions.get(name).stream()
                    .filter(other -> !other.equals(name))
                    .map(other -> "function " + other))
            .toList();
    return all.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Function %s is gone, and these fail without it: %s"
                .formatted(name, String.join(", ", all)));
  }

  /** The names that stand before a parenthesis, as {@code database.name}. */
  private static Set<String> calls(String sql, Function<String, @Nullable String> databaseOf) {
    Set<String> calls = new HashSet<>();
    for (Tokens tokens = new Tokens(sql); !tokens.atEnd(); ) {
      if (!tokens.copy().next().matches("(?s)[\\p{L}\\p{N}_].*|`.+`")) {
        tokens.next();
        continue;
      }
      String first = tokens.identifier();
      String written =
          tokens.peek(".") && !tokens.peek(".", "*") && tokens.accept(".")
              ? first + "." + tokens.next().replace("`", "").toLowerCase(Locale.ROOT)
              : first;
      if (tokens.peek("(")) {
        String database = written.contains(".") ? "" : databaseOf.apply(written);
        if (database != null) {
          calls.add(
              FunctionDefinition.unversioned(
                  database.isEmpty() ? written : database + "." + written));
        }
      }
    }
    return calls;
  }
}
