package dev.skep.server.auth;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.AccountCatalog;
import dev.skep.registry.AccountCatalog.Account;
import dev.skep.server.config.Home;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The users and their roles. Each change names who made it, for the audit log. */
public final class Accounts {
  static final String NAME_RULE =
      "A user's name is up to 128 ASCII letters, digits and the signs _ . @ -";

  private static final Logger LOG = LoggerFactory.getLogger(Accounts.class);
  private static final String FIRST_ADMIN = "admin";
  private static final Pattern NAME = Pattern.compile("\\w[\\w.@-]{0,127}");

  private final AccountCatalog catalog;
  private final Set<String> configuredAdmins;
  private final Home home;
  private final Audit audit;

  Accounts(AccountCatalog catalog, List<String> configuredAdmins, Home home, Audit audit) {
    this.catalog = catalog;
    this.configuredAdmins =
        configuredAdmins.stream()
            .flatMap(name -> canonical(name).stream())
            .collect(Collectors.toUnmodifiableSet());
    this.home = home;
    this.audit = audit;
  }

  /** The name in lower case, since directories ignore case; empty if no user can have it. */
  static Optional<String> canonical(String name) {
    return NAME.matcher(name).matches()
        ? Optional.of(name.toLowerCase(Locale.ROOT))
        : Optional.empty();
  }

  static String nameOf(Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }

  public static Role roleNamed(String name) {
    for (Role role : Role.values()) {
      if (role.name().equalsIgnoreCase(name)) {
        return role;
      }
    }
    throw invalid("There is no role " + name + "; the roles are reader, developer and admin");
  }

  Optional<Account> find(String name) {
    return catalog.find(name);
  }

  List<Account> all() {
    return catalog.all();
  }

  /** A directory's user who has no account is a reader. */
  User user(String name, Optional<Account> account) {
    Role stored = account.map(found -> roleNamed(found.role())).orElse(Role.READER);
    return new User(name, configuredAdmins.contains(name) ? Role.ADMIN : stored);
  }

  /** Adds a user; with no password, one whom the directory checks. */
  public void add(String actor, String name, Role role, @Nullable String password) {
    var account =
        new Account(checked(name), nameOf(role), password == null ? null : hash(password));
    if (!catalog.add(account)) {
      throw new SkepException(ErrorCode.ALREADY_EXISTS, "User " + name + " already exists");
    }
    audit.record(actor, "add-user", account.name() + " as " + account.role());
  }

  public void setPassword(String actor, String name, String password) {
    changed(catalog.setPasswordHash(checked(name), hash(password)), name);
    audit.record(actor, "set-password", name);
    forgetFirstPassword(name);
  }

  public void setRole(String actor, String name, Role role) {
    changed(catalog.setRole(checked(name), nameOf(role)), name);
    audit.record(actor, "set-role", name + " to " + nameOf(role));
  }

  public void remove(String actor, String name) {
    changed(catalog.remove(checked(name)), name);
    audit.record(actor, "remove-user", name);
    forgetFirstPassword(name);
  }

  /** Unless there is an admin, creates one whose password is in a file for the home's owner. */
  void createFirstAdmin(Supplier<String> firstPassword) throws IOException {
    if (all().stream()
        .anyMatch(
            account ->
                account.name().equals(FIRST_ADMIN) || roleNamed(account.role()) == Role.ADMIN)) {
      return;
    }
    // The file comes first, so that a crash cannot leave an admin whose password nobody knows.
    String password = firstPassword.get();
    Files.deleteIfExists(home.adminPassword());
    Files.createFile(
        home.adminPassword(),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(home.adminPassword(), password + "\n");
    add("(server)", FIRST_ADMIN, Role.ADMIN, password);
    LOG.info("Created user {}, whose password is in {}", FIRST_ADMIN, home.adminPassword());
  }

  private void forgetFirstPassword(String name) {
    try {
      if (name.equalsIgnoreCase(FIRST_ADMIN)) {
        Files.deleteIfExists(home.adminPassword());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String checked(String name) {
    return canonical(name).orElseThrow(() -> invalid(NAME_RULE));
  }

  private static String hash(String password) {
    if (password.isEmpty() || password.length() > 1024 || password.indexOf('\0') >= 0) {
      throw invalid("A password is 1 to 1024 characters, none of them NUL");
    }
    return PasswordHash.of(password);
  }

  private static void changed(boolean found, String name) {
    if (!found) {
      throw invalid("User " + name + " does not exist");
    }
  }

  private static SkepException invalid(String detail) {
    return new SkepException(ErrorCode.INVALID_OPERATION, detail);
  }
}
