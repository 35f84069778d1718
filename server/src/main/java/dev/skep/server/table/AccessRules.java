package dev.skep.server.table;

import dev.skep.registry.GrantCatalog;
import dev.skep.server.session.User;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * How a server that asks for passwords decides on {@link Rights}.
 *
 * @param absent gives a user who need not be connected, from a name and groups
 * @param trustsCode whether developers may run code that could reach closed tables' files
 */
public record AccessRules(
    GrantCatalog grants, BiFunction<String, Set<String>, User> absent, boolean trustsCode) {
  User user(String name) {
    return absent.apply(name, grants.groupsOf(name));
  }
}
