package dev.skep.server.table.grant;

import dev.skep.model.ErrorCode;
import dev.skep.model.Privilege;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.registry.Catalog;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.GrantCatalog;
import dev.skep.registry.Principal;
import dev.skep.registry.Securable;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.auth.Audit;
import dev.skep.server.session.Invocation;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.Connector;
import dev.skep.server.table.Rights;
import dev.skep.server.table.TableService;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/**
 * Changes grants and roles, each statement's all or none.
 *
 * @param isFunction whether a permanent function exists in Skep's own catalog
 */
public record GrantChanges(
    Catalog catalog,
    Catalogs catalogs,
    TableService tables,
    Predicate<QualifiedName> isFunction,
    Audit audit,
    InstantSource clock) {
  static final List<String> BUILT_IN = List.of("admin", "developer", "reader");

  void createRole(Invocation call, String name) {
    commit(
        call,
        "create-role",
        name,
        handle -> {
          if (isBuiltIn(name)
              || List.of("all", "none", "").contains(name)
              || !GrantCatalog.createRole(handle, name)) {
            throw new SkepException(
                ErrorCode.ALREADY_EXISTS,
                "Role " + name + " already exists, or its name is reserved");
          }
        });
  }

  void dropRole(Invocation call, String name) {
    commit(
        call,
        "drop-role",
        name,
        handle -> {
          requireCreated(handle, name);
          GrantCatalog.forget(handle, Principal.role(name));
        });
  }

  void roles(Invocation call, boolean grants, List<String> roles, List<Principal> principals) {
    commit(
        call,
        grants ? "grant" : "revoke",
        "roles " + roles + (grants ? " to " : " from ") + principals,
        handle -> {
          for (String role : roles) {
            requireCreated(handle, role);
            for (Principal principal : principals) {
              requireKnown(handle, principal);
              if (grants) {
                GrantCatalog.add(
                    handle,
                    new GrantCatalog.Member(
                        role, principal, call.session().user().name(), clock.millis()));
              } else if (!GrantCatalog.revoke(handle, role, principal)) {
                throw notGranted("Role " + role, principal);
              }
            }
          }
        });
  }

  void privileges(
      Invocation call,
      boolean grants,
      List<Privilege> privileges,
      Target target,
      List<Principal> principals) {
    Rights rights = catalogs.rights(call.session().user());
    Securable on = target.resolve(call, rights);
    // Another program may have dropped what a grant is on.
    if ((grants || !rights.owns(on.database())) && !ownsExisting(call, target, rights)) {
      throw rights.lacks("the ownership of " + on);
    }
    String what = privileges + " on " + on;
    commit(
        call,
        grants ? "grant" : "revoke",
        what + (grants ? " to " : " from ") + principals,
        handle -> {
          for (Principal principal : principals) {
            requireKnown(handle, principal);
            boolean found = grants;
            for (Privilege privilege : privileges) {
              if (grants) {
                GrantCatalog.add(
                    handle,
                    new GrantCatalog.Grant(
                        on, privilege, principal, call.session().user().name(), clock.millis()));
              } else {
                found |= GrantCatalog.revoke(handle, on, privilege, principal);
              }
            }
            if (!found) {
              throw notGranted(what, principal);
            }
          }
        });
  }

  /** Whether the user owns the target. Throws if it is missing. */
  boolean ownsExisting(Invocation call, Target target, Rights rights) {
    QualifiedName name = target.qualified(call);
    rights.requireSees(name.database());
    if (!catalogs.exists(name.database())) {
      throw Databases.notFound(name.database());
    }
    if (target.type() == Securable.Type.TABLE) {
      StoredTable table = tables.withTable(call, name, Connector::stored);
      if (table.table().temporary()) {
        throw new SkepException(
            ErrorCode.INVALID_OPERATION, name + " is temporary, and only its own session sees it");
      }
      return rights.owns(table);
    }
    boolean owns = rights.owns(name.database());
    if (owns
        && target.type() == Securable.Type.FUNCTION
        && !isFunction.test(name)
        && catalogs
            .attached(name.database())
            .flatMap(found -> found.catalog().function(name))
            .isEmpty()) {
      throw FunctionCatalog.notFound(name.toString());
    }
    return owns;
  }

  private void commit(Invocation call, String event, String detail, Consumer<Handle> change) {
    call.commit(() -> catalog.update(change));
    audit.record(call.session().user().name(), event, detail);
  }

  /** A user or group need not be known yet, since a directory or a token may bring it. */
  private static void requireKnown(Handle handle, Principal principal) {
    if (principal.type() == Principal.Type.ROLE && !isBuiltIn(principal.name())) {
      requireCreated(handle, principal.name());
    }
  }

  private static void requireCreated(Handle handle, String role) {
    if (!GrantCatalog.hasRole(handle, role)) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          isBuiltIn(role)
              ? "Role "
                  + role
                  + " is built in. ALTER USER makes a user a reader, developer or admin"
              : "Role " + role + " does not exist");
    }
  }

  private static boolean isBuiltIn(String role) {
    return BUILT_IN.contains(role) || role.equals(Principal.PUBLIC);
  }

  /**
   * To succeed would suggest that a right is gone which a role or a database's grant may still
   * give.
   */
  private static SkepException notGranted(String what, Principal principal) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        what + " was not granted to " + principal + ", so nothing was revoked. See SHOW GRANT");
  }
}
