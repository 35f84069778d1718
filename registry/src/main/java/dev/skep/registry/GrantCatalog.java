package dev.skep.registry;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import dev.skep.model.Privilege;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The stored grants and roles. The static methods are steps of their caller's transaction. */
public final class GrantCatalog {
  private static final String ON =
      "catalog_name = ? AND database_name = ? AND object_type = ? AND object_name = ?";
  private static final String TO = "principal_type = ? AND principal_name = ?";

  /** One privilege of one principal. */
  public record Grant(Securable on, Privilege privilege, Principal to, String grantor, long at) {}

  /** One role of one principal. */
  public record Member(String role, Principal principal, String grantor, long at) {}

  /** All that held at one revision, by principal. */
  public record State(
      long revision,
      List<String> roles,
      ImmutableListMultimap<Principal, Grant> grants,
      ImmutableListMultimap<Principal, Member> members) {}

  private final Catalog catalog;
  private volatile @Nullable State known;

  public GrantCatalog(Catalog catalog) {
    this.catalog = catalog;
  }

  /** With every change that any server has committed by now. */
  public State now() {
    long revision = catalog.revision();
    State state = known;
    if (state == null || state.revision() != revision) {
      state =
          catalog.read(
              handle ->
                  new State(
                      revision,
                      handle.select("SELECT name FROM roles").mapTo(String.class).list(),
                      Multimaps.index(grants(handle), Grant::to),
                      Multimaps.index(members(handle), Member::principal)));
      known = state;
    }
    return state;
  }

  /** Those that the user had at the last sign-in. */
  public Set<String> groupsOf(String user) {
    return catalog.read(
        handle ->
            handle
                .select("SELECT group_name FROM user_groups WHERE user_name = ?", user)
                .mapTo(String.class)
                .set());
  }

  public void noteGroups(String user, Set<String> groups) {
    if (!groupsOf(user).equals(groups)) {
      catalog.update(
          handle -> {
            handle.execute("DELETE FROM user_groups WHERE user_name = ?", user);
            groups.forEach(
                group -> handle.execute("INSERT INTO user_groups VALUES (?, ?)", user, group));
          });
    }
  }

  public static void add(Handle handle, Grant grant) {
    Securable on = grant.on();
    handle.execute(
        "INSERT INTO grants VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        on.catalog(),
        on.database(),
        on.type().name(),
        on.name(),
        grant.privilege().name(),
        grant.to().type().name(),
        grant.to().name(),
        grant.grantor(),
        grant.at());
  }

  public static void add(Handle handle, Member member) {
    handle.execute(
        "INSERT INTO role_members VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        member.role(),
        member.principal().type().name(),
        member.principal().name(),
        member.grantor(),
        member.at());
  }

  /** False if there was no such grant. */
  public static boolean revoke(Handle handle, Securable on, Privilege privilege, Principal from) {
    return handle.execute(
            "DELETE FROM grants WHERE " + ON + " AND privilege = ? AND " + TO,
            on.catalog(),
            on.database(),
            on.type().name(),
            on.name(),
            privilege.name(),
            from.type().name(),
            from.name())
        > 0;
  }

  /** False if the principal did not have the role. */
  public static boolean revoke(Handle handle, String role, Principal from) {
    return handle.execute(
            "DELETE FROM role_members WHERE role_name = ? AND " + TO,
            role,
            from.type().name(),
            from.name())
        > 0;
  }

  public static boolean hasRole(Handle handle, String name) {
    return handle
        .select("SELECT 1 FROM roles WHERE name = ?", name)
        .mapTo(int.class)
        .findOne()
        .isPresent();
  }

  /** False if the name is taken. */
  public static boolean createRole(Handle handle, String name) {
    return handle.execute("INSERT INTO roles VALUES (?) ON CONFLICT DO NOTHING", name) > 0;
  }

  /** Removes a principal's grants and roles, so that a later one of that name starts with none. */
  public static void forget(Handle handle, Principal gone) {
    handle.execute("DELETE FROM grants WHERE " + TO, gone.type().name(), gone.name());
    handle.execute("DELETE FROM role_members WHERE " + TO, gone.type().name(), gone.name());
    switch (gone.type()) {
      case ROLE -> handle.execute("DELETE FROM roles WHERE name = ?", gone.name());
      case USER -> handle.execute("DELETE FROM user_groups WHERE user_name = ?", gone.name());
      case GROUP -> {}
    }
  }

  /** Removes the grants on something that is dropped, and on all that it holds. */
  public static void forget(Handle handle, Securable gone) {
    if (gone.type() == Securable.Type.DATABASE) {
      handle.execute(
          "DELETE FROM grants WHERE catalog_name = ? AND database_name = ?",
          gone.catalog(),
          gone.database());
    } else {
      handle.execute(
          "DELETE FROM grants WHERE " + ON,
          gone.catalog(),
          gone.database(),
          gone.type().name(),
          gone.name());
    }
  }

  /** Lets the grants on a table follow it to its new name. */
  public static void rename(Handle handle, Securable from, Securable to) {
    if (!from.equals(to)) {
      forget(handle, to);
      handle.execute(
          "UPDATE grants SET database_name = ?, object_name = ? WHERE " + ON,
          to.database(),
          to.name(),
          from.catalog(),
          from.database(),
          from.type().name(),
          from.name());
    }
  }

  private static List<Grant> grants(Handle handle) {
    return handle
        .select("SELECT * FROM grants")
        .map(
            (row, _) ->
                new Grant(
                    new Securable(
                        row.getString(1),
                        row.getString(2),
                        Securable.Type.valueOf(row.getString(3)),
                        row.getString(4)),
                    Privilege.valueOf(row.getString(5)),
                    new Principal(Principal.Type.valueOf(row.getString(6)), row.getString(7)),
                    row.getString(8),
                    row.getLong(9)))
        .list();
  }

  private static List<Member> members(Handle handle) {
    return handle
        .select("SELECT * FROM role_members")
        .map(
            (row, _) ->
                new Member(
                    row.getString(1),
                    new Principal(Principal.Type.valueOf(row.getString(2)), row.getString(3)),
                    row.getString(4),
                    row.getLong(5)))
        .list();
  }
}
