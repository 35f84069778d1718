package dev.skep.server.table.grant;

import dev.skep.registry.GrantCatalog;
import dev.skep.registry.GrantCatalog.Grant;
import dev.skep.registry.GrantCatalog.Member;
import dev.skep.registry.Principal;
import dev.skep.registry.Securable;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import dev.skep.server.table.Rights;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists grants and roles, with Hive's columns. */
public record GrantListing(GrantCatalog stored, GrantChanges changes) {
  Command roles() {
    return Command.lines(
        Role.READER,
        "role",
        _ ->
            Stream.concat(GrantChanges.BUILT_IN.stream(), stored.now().roles().stream())
                .sorted()
                .toList());
  }

  /** The built-in role, and then those that were granted. */
  Command currentRoles() {
    return Command.lines(
        Role.READER,
        "role",
        call -> {
          User user = call.session().user();
          GrantCatalog.State state = stored.now();
          return Stream.concat(
                  Stream.of(user.role().name().toLowerCase(Locale.ROOT)),
                  Rights.principalsOf(user, state).stream()
                      .filter(each -> each.type() == Principal.Type.ROLE)
                      .map(Principal::name)
                      .filter(state.roles()::contains)
                      .sorted())
              .toList();
        });
  }

  Command rolesOf(Principal principal) {
    return Command.query(
        Role.READER,
        Command.layout("role grant_option:boolean grant_time:bigint grantor"),
        call -> {
          if (!rights(call).speaksFor(principal)) {
            call.session().user().require(Role.ADMIN, "Listing the roles of " + principal);
          }
          return stored.now().members().get(principal).stream()
              .sorted(Comparator.comparing(Member::role))
              .map(member -> Row.of(member.role(), false, member.at(), member.grantor()))
              .toList();
        });
  }

  Command members(String role) {
    return Command.query(
        Role.ADMIN,
        Command.layout(
            "principal_name principal_type grant_option:boolean grantor grantor_type grant_time:bigint"),
        _ ->
            stored.now().members().values().stream()
                .filter(member -> member.role().equals(role))
                .sorted(Comparator.comparing(member -> member.principal().name()))
                .map(
                    member ->
                        Row.of(
                            member.principal().name(),
                            member.principal().type().name(),
                            false,
                            member.grantor(),
                            "USER",
                            member.at()))
                .toList());
  }

  /** Users see the grants that they have, and those on what they own. */
  Command grants(@Nullable Principal principal, @Nullable Target target) {
    return Command.query(
        Role.READER,
        Command.layout(
            "database table partition column principal_name principal_type privilege grant_option:boolean grant_time:bigint grantor"),
        call -> grants(call, principal, target));
  }

  private List<Row> grants(
      Invocation call, @Nullable Principal principal, @Nullable Target target) {
    Rights rights = rights(call);
    Securable on = target == null ? null : target.resolve(call, rights);
    boolean owned = target != null && changes.ownsExisting(call, target, rights);
    return stored.now().grants().values().stream()
        .filter(
            grant ->
                (principal == null || grant.to().equals(principal))
                    && (on == null || grant.on().equals(on)))
        .filter(grant -> grant.on().catalog().equals(rights.catalogOf(grant.on().database())))
        .filter(
            grant -> owned || rights.speaksFor(grant.to()) || rights.owns(grant.on().database()))
        .sorted(
            Comparator.comparing((Grant grant) -> grant.on().database())
                .thenComparing(grant -> grant.on().name())
                .thenComparing(grant -> grant.to().name())
                .thenComparing(grant -> grant.privilege().name()))
        .map(
            grant ->
                Row.of(
                    grant.on().database(),
                    grant.on().name() + (grant.on().type() == Securable.Type.FUNCTION ? "()" : ""),
                    "",
                    "",
                    grant.to().name(),
                    grant.to().type().name(),
                    grant.privilege().name(),
                    false,
                    grant.at(),
                    grant.grantor()))
        .toList();
  }

  private Rights rights(Invocation call) {
    return changes.catalogs().rights(call.session().user());
  }
}
