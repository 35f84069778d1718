package dev.skep.server.function;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Overload;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.server.function.CreateFunction.Using;
import dev.skep.server.resource.ResourceStatements;
import dev.skep.server.session.Command;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** The statements that create, change, drop and show functions. */
public final class FunctionGrammar implements Grammar {
  private static final String LABEL = "tab_name";
  private static final int LONGEST_NAME = 128;
  static final String NAME_RULE =
      "A function's name has 1 to %d characters, and no blank, dot or back quote, and does not end in @ and a number"
          .formatted(LONGEST_NAME);

  private final FunctionChanges changes;
  private final OverloadChanges overloads;
  private final FunctionListing listing;
  private final Supplier<Dependents> dependents;

  FunctionGrammar(
      FunctionChanges changes,
      OverloadChanges overloads,
      FunctionListing listing,
      Supplier<Dependents> dependents) {
    this.dependents = dependents;
    this.changes = changes;
    this.overloads = overloads;
    this.listing = listing;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    Optional<Command> command = statement(tokens);
    if (command.isPresent()) {
      tokens.expectEnd();
    }
    return command;
  }

  private Optional<Command> statement(Tokens tokens) {
    if (tokens.accept("CREATE")) {
      boolean replace = tokens.accept("OR", "REPLACE");
      boolean temporary = tokens.accept("TEMPORARY");
      boolean aggregate = tokens.accept("AGGREGATE");
      return tokens.accept("FUNCTION")
          ? Optional.of(create(tokens, replace, temporary, aggregate))
          : Optional.empty();
    }
    if (tokens.accept("DROP")) {
      boolean temporary = tokens.accept("TEMPORARY");
      tokens.accept("AGGREGATE");
      return tokens.accept("FUNCTION") ? Optional.of(drop(tokens, temporary)) : Optional.empty();
    }
    if (tokens.accept("ALTER", "FUNCTION")) {
      return Optional.of(rollBack(tokens));
    }
    if (tokens.accept("RELOAD")) {
      tokens.acceptAny("FUNCTIONS", "FUNCTION");
      // Nothing is cached that could go stale.
      return Optional.of(Command.action(Role.READER, _ -> {}));
    }
    if (tokens.accept("DESCRIBE", "FUNCTION") || tokens.accept("DESC", "FUNCTION")) {
      return Optional.of(describe(tokens));
    }
    return tokens.accept("SHOW") ? show(tokens) : Optional.empty();
  }

  private Command create(Tokens tokens, boolean replace, boolean temporary, boolean aggregate) {
    boolean keep = tokens.accept("IF", "NOT", "EXISTS");
    if (replace && keep) {
      throw new SkepException(
          ErrorCode.SEMANTIC, "OR REPLACE and IF NOT EXISTS cannot be used together");
    }
    Name name = name(tokens, temporary);
    if (!isValidName(name.name())) {
      throw new SkepException(ErrorCode.SEMANTIC, NAME_RULE);
    }
    IfExists ifExists = replace ? IfExists.REPLACE : keep ? IfExists.KEEP : IfExists.FAIL;
    boolean isRoutine = RoutineSyntax.follows(tokens);
    if (!isRoutine && (aggregate || tokens.peek("("))) {
      Overload overload = ImpalaSyntax.overload(tokens, aggregate);
      return temporary
          ? Command.action(
              Role.DEVELOPER, call -> overloads.createTemporary(call, name, overload, ifExists))
          : Command.action(Role.ADMIN, call -> overloads.create(call, name, overload, ifExists));
    }
    CreateFunction statement;
    if (isRoutine) {
      statement = RoutineSyntax.read(tokens, name, aggregate, ifExists);
    } else if (tokens.peek("LOCATION")) {
      statement = ImpalaSyntax.javaFunction(tokens, name, ifExists);
    } else {
      tokens.expect("AS");
      statement = new CreateFunction(name, tokens.string().strip(), using(tokens), ifExists, null);
    }
    return temporary
        ? Command.action(Role.DEVELOPER, call -> changes.createTemporary(call, statement))
        : Command.action(Role.ADMIN, call -> changes.create(call, statement));
  }

  static boolean isValidName(String name) {
    return name.matches("[^\\s.`\\p{Cntrl}]{1," + LONGEST_NAME + "}")
        && FunctionDefinition.unversioned(name).equals(name);
  }

  static List<Using> using(Tokens tokens) {
    List<Using> using = new ArrayList<>();
    if (tokens.accept("USING")) {
      do {
        using.add(new Using(ResourceStatements.expectKind(tokens), tokens.string()));
      } while (tokens.accept(","));
    }
    return using;
  }

  private Command drop(Tokens tokens, boolean temporary) {
    boolean ifExists = tokens.accept("IF", "EXISTS");
    Name name = name(tokens, temporary);
    if (tokens.peek("(")) {
      String parameters = ImpalaSyntax.parameterList(tokens);
      return temporary
          ? Command.action(
              Role.DEVELOPER, call -> overloads.dropTemporary(call, name, parameters, ifExists))
          : Command.action(Role.ADMIN, call -> overloads.drop(call, name, parameters, ifExists));
    }
    return temporary
        ? Command.action(Role.DEVELOPER, call -> changes.dropTemporary(call, name, ifExists))
        : Command.action(
            Role.ADMIN,
            call -> {
              changes.drop(call, name, ifExists);
              dependents.get().describe(name.in(call.session().database())).ifPresent(call::warn);
            });
  }

  private Command rollBack(Tokens tokens) {
    Name name = tokens.name();
    tokens.expect("ROLLBACK");
    OptionalInt version =
        tokens.accept("TO", "VERSION") ? OptionalInt.of(tokens.integer()) : OptionalInt.empty();
    return Command.action(Role.ADMIN, call -> changes.rollBack(call, name, version));
  }

  private Command describe(Tokens tokens) {
    boolean extended = tokens.accept("EXTENDED");
    if (tokens.atEnd()) {
      throw tokens.error("a function's name");
    }
    // An operator is a function too, and may be several tokens.
    StringBuilder written = new StringBuilder();
    while (!tokens.atEnd()) {
      written.append(tokens.atString() ? tokens.string() : tokens.next().replace("`", ""));
    }
    String name = written.toString().toLowerCase(Locale.ROOT);
    return Command.lines(Role.READER, LABEL, call -> listing.describe(call, name, extended));
  }

  private Optional<Command> show(Tokens tokens) {
    boolean aggregates = tokens.accept("AGGREGATE", "FUNCTIONS");
    if (aggregates || tokens.accept("FUNCTIONS")) {
      String database = tokens.acceptAny("IN", "FROM") ? tokens.identifier() : null;
      boolean like = tokens.accept("LIKE");
      String pattern = tokens.atString() ? tokens.string() : like ? tokens.identifier() : "%";
      // Hive has only the plainest form, whose one column tools rely on.
      return Optional.of(
          database == null && !aggregates
              ? Command.lines(Role.READER, LABEL, call -> listing.names(call, pattern))
              : Command.query(
                  Role.READER,
                  OverloadRows.COLUMNS,
                  call -> listing.overloads(call, database, aggregates, pattern)));
    }
    if (tokens.accept("FUNCTION", "DETAILS")) {
      String pattern = tokens.accept("LIKE") ? tokens.string() : "%";
      return Optional.of(
          Command.query(Role.READER, DetailRows.COLUMNS, call -> listing.details(call, pattern)));
    }
    if (tokens.accept("FUNCTION", "VERSIONS")) {
      Name name = tokens.name();
      return Optional.of(
          Command.query(
              Role.READER, FunctionListing.VERSION_COLUMNS, call -> listing.versions(call, name)));
    }
    if (tokens.accept("CREATE", "FUNCTION") || tokens.accept("CREATE", "AGGREGATE", "FUNCTION")) {
      Name name = tokens.name();
      return Optional.of(
          Command.lines(
              Role.READER, "createfunc_stmt", call -> List.of(listing.statement(call, name))));
    }
    return Optional.empty();
  }

  private static Name name(Tokens tokens, boolean temporary) {
    Name name = tokens.name();
    if (temporary && name.database() != null) {
      throw new SkepException(
          ErrorCode.SEMANTIC, "Temporary function cannot be created with a qualified name.");
    }
    return name;
  }
}
