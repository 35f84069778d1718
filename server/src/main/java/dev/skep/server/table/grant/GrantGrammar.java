package dev.skep.server.table.grant;

import dev.skep.model.ErrorCode;
import dev.skep.model.Privilege;
import dev.skep.model.SkepException;
import dev.skep.registry.Principal;
import dev.skep.server.session.Command;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GRANT, REVOKE and the statements on roles, in Hive's SQL-standard spelling. */
public record GrantGrammar(GrantChanges changes, GrantListing listing) implements Grammar {
  @Override
  public Optional<Command> parse(Tokens tokens) {
    Optional<Command> command = Optional.ofNullable(statement(tokens));
    command.ifPresent(_ -> tokens.expectEnd());
    return command;
  }

  private @Nullable Command statement(Tokens tokens) {
    if (tokens.accept("GRANT")) {
      return change(tokens, true);
    } else if (tokens.accept("REVOKE")) {
      return change(tokens, false);
    } else if (tokens.accept("CREATE", "ROLE")) {
      String name = tokens.identifier();
      return Command.action(Role.ADMIN, call -> changes.createRole(call, name));
    } else if (tokens.accept("DROP", "ROLE")) {
      String name = tokens.identifier();
      return Command.action(Role.ADMIN, call -> changes.dropRole(call, name));
    } else if (tokens.accept("SHOW", "ROLES")) {
      return listing.roles();
    } else if (tokens.accept("SHOW", "CURRENT", "ROLES")) {
      return listing.currentRoles();
    } else if (tokens.accept("SHOW", "ROLE", "GRANT")) {
      return listing.rolesOf(principal(tokens));
    } else if (tokens.accept("SHOW", "PRINCIPALS")) {
      return listing.members(tokens.identifier());
    } else if (tokens.accept("SHOW", "GRANT")) {
      Principal principal = tokens.atEnd() || tokens.peek("ON") ? null : principal(tokens);
      return listing.grants(
          principal, tokens.accept("ON") && !tokens.accept("ALL") ? Target.parse(tokens) : null);
    }
    return null;
  }

  private Command change(Tokens tokens, boolean grants) {
    refuseOption(tokens);
    boolean all = tokens.accept("ALL", "PRIVILEGES") || tokens.accept("ALL");
    boolean ofRoles = !all && tokens.accept("ROLE");
    List<String> names = all ? List.of() : list(tokens, Tokens::identifier);
    if (tokens.peek("(")) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "privileges on columns. Grant SELECT on a view of them");
    }
    if (ofRoles || (!all && !tokens.peek("ON"))) {
      List<Principal> principals = principals(tokens, grants);
      return Command.action(Role.ADMIN, call -> changes.roles(call, grants, names, principals));
    }
    tokens.expect("ON");
    Target target = Target.parse(tokens);
    List<Privilege> privileges =
        !all
            ? names.stream().map(name -> privilege(name, target)).toList()
            : grants ? target.all() : Stream.of(Privilege.values()).filter(target::takes).toList();
    List<Principal> principals = principals(tokens, grants);
    return Command.action(
        Role.READER, call -> changes.privileges(call, grants, privileges, target, principals));
  }

  private static Privilege privilege(String name, Target target) {
    List<Privilege> possible = Stream.of(Privilege.values()).filter(target::takes).toList();
    return possible.stream()
        .filter(privilege -> privilege.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.SEMANTIC,
                    "The privileges on a %s are %s, and not %s"
                        .formatted(target.type(), possible, name)));
  }

  private static List<Principal> principals(Tokens tokens, boolean grants) {
    tokens.expect(grants ? "TO" : "FROM");
    List<Principal> principals = list(tokens, GrantGrammar::principal);
    tokens.accept("WITH");
    refuseOption(tokens);
    return principals;
  }

  private static void refuseOption(Tokens tokens) {
    if (tokens.peek("GRANT", "OPTION") || tokens.peek("ADMIN", "OPTION")) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "GRANT OPTION and ADMIN OPTION. Only owners and admins grant");
    }
  }

  private static Principal principal(Tokens tokens) {
    for (Principal.Type type : Principal.Type.values()) {
      if (tokens.accept(type.name())) {
        return new Principal(type, tokens.identifier());
      }
    }
    if (tokens.accept("PUBLIC")) {
      return Principal.role(Principal.PUBLIC);
    }
    throw tokens.error("USER, GROUP or ROLE");
  }

  private static <T> List<T> list(Tokens tokens, Function<Tokens, T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.apply(tokens));
    } while (tokens.accept(","));
    return items;
  }
}
