package dev.skep.server.table;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.Privilege;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.registry.GrantCatalog;
import dev.skep.registry.Principal;
import dev.skep.registry.Securable;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one access check: what a user may do with databases, tables and functions, as of one moment.
 * An instance serves one statement. For an admin it asks no catalog.
 */
public final class Rights {
  /** A database and its owner, who is empty if it does not exist. */
  record Place(Securable database, String owner) {}

  private final Catalogs catalogs;
  private final User user;
  private final boolean unlimited;
  private final Set<Principal> principals;
  private final SetMultimap<Securable, Privilege> granted = HashMultimap.create();
  private final Set<Securable> entered = new HashSet<>();
  private final Map<String, Place> places = new HashMap<>();

  Rights(Catalogs catalogs, @Nullable AccessRules access, User user) {
    this.catalogs = catalogs;
    this.user = user;
    this.unlimited = access == null || user.has(Role.ADMIN);
    if (access == null || unlimited) {
      principals = Set.of();
      return;
    }
    GrantCatalog.State state = access.grants().now();
    principals = principalsOf(user, state);
    for (Principal principal : principals) {
      for (GrantCatalog.Grant grant : state.grants().get(principal)) {
        granted.put(grant.on(), grant.privilege());
        entered.add(grant.on().whole());
      }
    }
  }

  /** The user, their groups, and every role that those have, directly or through another. */
  public static Set<Principal> principalsOf(User user, GrantCatalog.State state) {
    Deque<Principal> next =
        new ArrayDeque<>(
            List.of(
                new Principal(Principal.Type.USER, user.name()), Principal.role(Principal.PUBLIC)));
    user.groups().forEach(group -> next.add(new Principal(Principal.Type.GROUP, group)));
    Stream.of(Role.values())
        .filter(user::has)
        .forEach(role -> next.add(Principal.role(role.name().toLowerCase(Locale.ROOT))));
    Set<Principal> found = new HashSet<>();
    while (next.poll() instanceof Principal principal) {
      if (found.add(principal)) {
        state.members().get(principal).forEach(member -> next.add(Principal.role(member.role())));
      }
    }
    return found;
  }

  public boolean isUnlimited() {
    return unlimited;
  }

  /** Whether a grant to this principal is the user's to see. */
  public boolean speaksFor(Principal principal) {
    return unlimited || principals.contains(principal);
  }

  /** The catalog, as a grant names it, in which a database lies. */
  public String catalogOf(String database) {
    return place(database).database().catalog();
  }

  /** Whether a database is listed, which it is if anything in it is open to the user. */
  public boolean sees(String database) {
    return unlimited
        || catalogs.isUnlisted(database)
        || entered.contains(place(database).database())
        || owns(database)
        || (catalogOf(database).equals(Securable.OWN)
            && (database.equals(Database.DEFAULT) || catalogs.ownsTableIn(database, user.name())));
  }

  /** Whether a table is listed and described. */
  public boolean sees(StoredTable table) {
    return owns(table) || opens(table.table().name());
  }

  /** The same for whoever does not own the table itself. */
  boolean opens(QualifiedName table) {
    return unlimited
        || catalogs.isUnlisted(table.database())
        || Stream.of(Privilege.values())
            .filter(privilege -> privilege != Privilege.EXECUTE && privilege != Privilege.CREATE)
            .anyMatch(privilege -> has(privilege, place(table.database()), table));
  }

  public boolean owns(String database) {
    return unlimited || is(place(database).owner());
  }

  /** A database's owner owns all that is in it. A temporary table reaches only its own session. */
  public boolean owns(StoredTable table) {
    String database = table.table().name().database();
    // Another catalog's word on who owns a table does not open a closed database.
    return table.table().temporary() || owns(database) || (is(table.owner()) && sees(database));
  }

  /** Whether the user is the one that a catalog names as an owner. */
  boolean is(String owner) {
    return !owner.equals(Principal.PUBLIC) && owner.equalsIgnoreCase(user.name());
  }

  boolean has(Privilege privilege, StoredTable table) {
    QualifiedName name = table.table().name();
    return unlimited
        || (privilege == Privilege.SELECT && catalogs.isUnlisted(name.database()))
        || has(privilege, place(name.database()), name)
        || owns(table);
  }

  /** By a grant, or as the database's owner. */
  boolean has(Privilege privilege, Place place, QualifiedName table) {
    return has(privilege, place)
        || granted.containsEntry(Securable.table(place.database().catalog(), table), privilege);
  }

  boolean has(Privilege privilege, Place place) {
    return unlimited || is(place.owner()) || granted.containsEntry(place.database(), privilege);
  }

  /** Takes a function's name as listings give it: only a permanent one has a database. */
  public boolean mayCall(String function) {
    int dot = function.indexOf('.');
    return dot < 0
        || mayCall(new QualifiedName(function.substring(0, dot), function.substring(dot + 1)));
  }

  private boolean mayCall(QualifiedName function) {
    String database = function.database();
    return unlimited
        || Database.isBuiltins(database)
        || has(Privilege.EXECUTE, place(database))
        || granted.containsEntry(
            Securable.function(
                catalogOf(database),
                new QualifiedName(database, FunctionDefinition.unversioned(function.name()))),
            Privilege.EXECUTE);
  }

  public void requireCall(QualifiedName function) {
    if (!mayCall(function)) {
      throw lacks("EXECUTE on function " + function);
    }
  }

  public void requireSees(String database) {
    if (!sees(database) && catalogs.exists(database)) {
      throw lacks("any right on database " + database);
    }
  }

  void require(Privilege privilege, StoredTable table) {
    if (!has(privilege, table)) {
      throw lacks(privilege + " on table " + table.table().name());
    }
  }

  void require(Privilege privilege, String database) {
    if (!unlimited && !has(privilege, place(database)) && catalogs.exists(database)) {
      throw lacks(privilege + " on database " + database);
    }
  }

  /** The refusal of something that the user does not have. */
  public SkepException lacks(String what) {
    return new SkepException(
        ErrorCode.NOT_ALLOWED, "user " + user.name() + " does not have " + what);
  }

  static Place place(String catalog, Database database) {
    return new Place(Securable.database(catalog, database.name()), database.owner());
  }

  private Place place(String database) {
    return places.computeIfAbsent(
        database,
        _ -> {
          Optional<Catalogs.Attached> attached = catalogs.attached(database);
          return attached
              .map(found -> place(found.catalog().title(), found.database()))
              .orElseGet(
                  () ->
                      new Place(
                          Securable.database(Securable.OWN, database),
                          catalogs.ownOwner(database)));
        });
  }
}
