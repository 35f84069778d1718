package dev.skep.server.auth;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.AccountCatalog.Account;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import dev.skep.server.session.User.Proof;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns a name that has been proved into a user, by the accounts, groups and proxy users. */
final class Identities {
  private final Accounts accounts;
  private final Optional<LdapDirectory> directory;
  private final Audit audit;
  private final Set<String> adminGroups;
  private final Set<String> developerGroups;
  private final Set<String> readerGroups;
  private final Set<String> proxies;

  Identities(Settings settings, Accounts accounts, Optional<LdapDirectory> directory, Audit audit) {
    this.accounts = accounts;
    this.directory = directory;
    this.audit = audit;
    this.adminGroups = lowerCase(settings.get(AuthSettings.ADMIN_GROUPS));
    this.developerGroups = lowerCase(settings.get(AuthSettings.DEVELOPER_GROUPS));
    this.readerGroups = lowerCase(settings.get(AuthSettings.READER_GROUPS));
    this.proxies = lowerCase(settings.get(AuthSettings.PROXY_USERS));
  }

  /** A user whose proof says nothing of groups, which are then the directory's. */
  User admit(String name, Proof proof, InetAddress peer) {
    return admit(name, proof, groupsOf(checked(name, peer)), peer);
  }

  /** A user for whom another system vouches. */
  User admit(String given, Proof proof, Collection<String> groups, InetAddress peer) {
    String name = checked(given, peer);
    Optional<Account> account = accounts.find(name);
    // Else whoever is called admin in that system would be this server's.
    if (account.map(Account::passwordHash).isPresent()) {
      throw refuse(
          name, peer, "User " + name + " has a password in Skep, and signs in only with that");
    }
    Set<String> known = lowerCase(groups);
    Role role = roleOf(name, account, known).orElseThrow(() -> outsider(name, peer));
    return new User(name, role, known, proof, null);
  }

  /** The user for whom a proxy acts, in no higher a role than the proxy has. */
  User actAs(User proxy, String given, InetAddress peer) {
    String name = checked(given, peer);
    if (proxy.proxy() != null || !proxies.contains(proxy.name())) {
      throw refuse(
          proxy.name(),
          peer,
          "User %s may not act for %s: see %s"
              .formatted(proxy.name(), name, AuthSettings.PROXY_USERS.name()));
    }
    Optional<Account> account = accounts.find(name);
    Set<String> groups =
        account.map(Account::passwordHash).isPresent() ? Set.of() : lowerCase(groupsOf(name));
    Role role = roleOf(name, account, groups).orElseThrow(() -> outsider(name, peer));
    return new User(name, proxy.has(role) ? role : proxy.role(), groups, Proof.PROXY, proxy);
  }

  User absent(String name, Set<String> groups) {
    return new User(
        name,
        roleOf(name, accounts.find(name), groups).orElse(Role.READER),
        groups,
        Proof.PASSWORD,
        null);
  }

  void confirm(User user) {
    Optional<Account> account = accounts.find(user.name());
    if ((account.isEmpty() && user.proof() == Proof.PASSWORD)
        || roleOf(user.name(), account, user.groups())
            .filter(role -> role.includes(user.role()))
            .isEmpty()) {
      throw new SkepException(
          ErrorCode.LOGIN_FAILED,
          "User " + user.name() + " has been removed or given a lower role; connect again");
    }
    if (user.proxy() != null) {
      confirm(user.proxy());
    }
  }

  /** Records a failed login, and gives the exception to throw. */
  SkepException refuse(String name, InetAddress peer, String reason) {
    audit.record(name, "login-failed", "from " + peer.getHostAddress() + ": " + reason);
    return new SkepException(ErrorCode.LOGIN_FAILED, reason);
  }

  /** The highest that the account or a group gives; empty for someone who may not log in. */
  private Optional<Role> roleOf(String name, Optional<Account> account, Set<String> groups) {
    Role own = accounts.user(name, account).role();
    if (own == Role.ADMIN || !Collections.disjoint(groups, adminGroups)) {
      return Optional.of(Role.ADMIN);
    }
    if (!Collections.disjoint(groups, developerGroups)) {
      return Optional.of(Role.DEVELOPER);
    }
    return Optional.of(own)
        .filter(
            _ ->
                account.isPresent()
                    || readerGroups.isEmpty()
                    || !Collections.disjoint(groups, readerGroups));
  }

  private Set<String> groupsOf(String name) {
    return directory.map(ldap -> ldap.groupsOf(name)).orElse(Set.of());
  }

  private String checked(String name, InetAddress peer) {
    return Accounts.canonical(name)
        .orElseThrow(
            () ->
                refuse(
                    Audit.UNKNOWN,
                    peer,
                    "The name %.200s is of no use. %s".formatted(name, Accounts.NAME_RULE)));
  }

  private SkepException outsider(String name, InetAddress peer) {
    return refuse(
        name,
        peer,
        "User %s is in none of the groups of %s"
            .formatted(name, AuthSettings.READER_GROUPS.name()));
  }

  private static Set<String> lowerCase(Collection<String> names) {
    return names.stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toUnmodifiableSet());
  }
}
