package dev.skep.server.statement;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Command;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.HiveKeys;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.session.SessionSettings;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.worker.Workers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** SET and RESET. */
public final class SetGrammar implements Grammar {
  private final Variables variables;
  private final Workers workers;

  public SetGrammar(Variables variables, Workers workers) {
    this.variables = variables;
    this.workers = workers;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    if (tokens.accept("RESET")) {
      return Optional.of(reset(tokens.rest()));
    }
    if (!tokens.accept("SET")) {
      return Optional.empty();
    }
    if (tokens.accept("TIME", "ZONE")) {
      String zone =
          tokens.accept("LOCAL") ? "LOCAL" : tokens.atString() ? tokens.string() : tokens.rest();
      tokens.expectEnd();
      return Optional.of(assign("hive.local.time.zone", zone));
    }
    String text = tokens.rest();
    int equals = text.indexOf('=');
    if (equals >= 0) {
      return Optional.of(
          assign(text.substring(0, equals).strip(), text.substring(equals + 1).strip()));
    }
    if (text.chars().anyMatch(Character::isWhitespace)) {
      // SET ROLE and SET AUTOCOMMIT are not about settings.
      return Optional.empty();
    }
    return Optional.of(
        Command.lines(Role.READER, "set", invocation -> show(invocation.session(), text)));
  }

  private List<String> show(Session session, String name) {
    if (!name.isEmpty() && !name.equals("-v")) {
      return List.of(line(name, variables.value(session, name)));
    }
    Map<String, String> all = new TreeMap<>(name.isEmpty() ? Map.of() : workers.hiveDefaults());
    all.putAll(HiveKeys.defaults());
    all.putAll(session.settings().changed());
    session.settings().variables().forEach((key, value) -> all.put("hivevar:" + key, value));
    return all.entrySet().stream().map(entry -> line(entry.getKey(), entry.getValue())).toList();
  }

  private static String line(String name, @Nullable String value) {
    if (value == null) {
      return name + " is undefined";
    }
    return HiveKeys.isSecret(name) ? name + " is a hidden config" : name + "=" + value;
  }

  private static Command assign(String name, String value) {
    int colon = name.indexOf(':');
    String bare = name.substring(colon + 1);
    if (bare.isEmpty()) {
      throw new SkepException(ErrorCode.SYNTAX, "SET needs a name before the =");
    }
    return Command.action(
        Role.READER,
        invocation -> {
          SessionSettings settings = invocation.session().settings();
          switch (name.substring(0, colon + 1)) {
            case "hivevar:" -> settings.setVariable(bare, value);
            case "hiveconf:" -> settings.set(bare, value);
            case "env:", "system:", "metaconf:" ->
                throw new SkepException(
                    ErrorCode.UNSUPPORTED,
                    "setting "
                        + name
                        + ", which would hold for every session. Use hivevar: or hiveconf:");
            default -> settings.set(name, value);
          }
          if (HiveKeys.asksForGuard(name, value)) {
            invocation.warn(
                name + "=" + value + " has no effect: Skep refuses no query for its cost");
          }
        });
  }

  private static Command reset(String keys) {
    return Command.action(
        Role.READER,
        invocation -> {
          if (keys.isEmpty()) {
            invocation.session().settings().resetAll();
          }
          for (String key : keys.split("\\s+")) {
            invocation.session().settings().reset(key);
          }
        });
  }
}
