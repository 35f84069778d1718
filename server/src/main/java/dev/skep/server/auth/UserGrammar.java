package dev.skep.server.auth;

import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The statements on roles and users. */
public final class UserGrammar implements Grammar {
  private final Accounts accounts;

  UserGrammar(Accounts accounts) {
    this.accounts = accounts;
  }

  /** The statement as it may be listed or logged: one that can hold a password is cut short. */
  public static String withoutPassword(String sql) {
    Tokens tokens = new Tokens(sql);
    for (String verb : List.of("CREATE", "ALTER")) {
      if (tokens.accept(verb, "USER")) {
        return verb + " USER ...";
      }
    }
    return sql;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    if (tokens.accept("CREATE", "USER")) {
      return Optional.of(createUser(tokens));
    }
    if (tokens.accept("ALTER", "USER")) {
      return Optional.of(alterUser(tokens));
    }
    Optional<Command> command = Optional.ofNullable(parseOthers(tokens));
    command.ifPresent(_ -> tokens.expectEnd());
    return command;
  }

  private @Nullable Command parseOthers(Tokens tokens) {
    if (tokens.peek("SET", "ROLE") && !tokens.peek("SET", "ROLE", "=")) {
      tokens.expect("SET", "ROLE");
      String name = tokens.identifier();
      return Command.action(Role.READER, invocation -> setRole(invocation.session(), name));
    }

    if (tokens.accept("SHOW", "USERS")) {
      return Command.query(
          Role.ADMIN, Command.strings("user_name", "role", "login"), _ -> listing(accounts));
    }
    if (tokens.accept("DROP", "USER")) {
      String name = tokens.identifier();
      return change(actor -> accounts.remove(actor, name));
    }
    return null;
  }

  /** Each user's name, role and way of logging in. */
  public static List<Row> listing(Accounts accounts) {
    return accounts.all().stream()
        .map(
            account ->
                Row.of(
                    account.name(),
                    Accounts.nameOf(accounts.user(account.name(), Optional.of(account)).role()),
                    account.passwordHash() == null ? "ldap" : "password"))
        .toList();
  }

  private Command createUser(Tokens tokens) {
    var clauses =
        UserClauses.parse(tokens, "CREATE USER name (PASSWORD 'text' | LDAP) [ROLE role]", true);
    Role role = clauses.role().orElse(Role.READER);
    return change(
        actor -> accounts.add(actor, clauses.name(), role, clauses.password().orElse(null)));
  }

  private Command alterUser(Tokens tokens) {
    var clauses = UserClauses.parse(tokens, "ALTER USER name [PASSWORD 'text'] [ROLE role]", false);
    return change(
        actor -> {
          clauses.password().ifPresent(it -> accounts.setPassword(actor, clauses.name(), it));
          clauses.role().ifPresent(it -> accounts.setRole(actor, clauses.name(), it));
        });
  }

  private static Command change(Consumer<String> byActor) {
    return Command.action(Role.ADMIN, it -> byActor.accept(it.session().user().name()));
  }

  /** Hive's ALL and NONE both mean the user's usual roles, and everyone is in its public role. */
  private static void setRole(Session session, String name) {
    session.assume(
        switch (name) {
          case "all", "none" -> session.owner().role();
          case "public" -> Role.READER;
          default -> Accounts.roleNamed(name);
        });
  }
}
