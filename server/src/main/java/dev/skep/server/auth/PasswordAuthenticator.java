package dev.skep.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.AccountCatalog.Account;
import dev.skep.server.session.User;
import java.net.InetAddress;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** Checks a password against the user's stored hash or, where there is none, a directory. */
final class PasswordAuthenticator implements Authenticator {
  private final Accounts accounts;
  private final Identities identities;
  private final Optional<LdapDirectory> directory;
  private final LoginThrottle throttle;
  private final Audit audit;

  /** Leaves cores to the queries during a flood of logins. */
  private final Semaphore hashing =
      new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

  // Passwords that were right, by a keyed digest that also covers the hash that they matched.
  private final HashFunction digest = Hashing.hmacSha256(PasswordHash.randomText().getBytes(UTF_8));
  private final Cache<HashCode, Boolean> matchedHash =
      CacheBuilder.newBuilder().maximumSize(100_000).build();
  private final Cache<HashCode, Boolean> matchedDirectory =
      CacheBuilder.newBuilder().maximumSize(100_000).expireAfterWrite(LdapDirectory.MEMORY).build();

  PasswordAuthenticator(
      Accounts accounts,
      Identities identities,
      Optional<LdapDirectory> directory,
      LoginThrottle throttle,
      Audit audit) {
    this.identities = identities;
    this.accounts = accounts;
    this.directory = directory.filter(LdapDirectory::checksPasswords);
    this.throttle = throttle;
    this.audit = audit;
  }

  @Override
  public User authenticate(String name, String password, InetAddress peer) {
    if (password.isEmpty()) {
      // No guess, and so no penalty: many HTTP clients ask once without credentials.
      throw new SkepException(ErrorCode.LOGIN_FAILED, "A user name and password are required");
    }
    // All impossible names share one turn, so that they cannot fill the throttle's memory.
    String known = Accounts.canonical(name).orElse("");
    return throttle
        .attempt(
            known,
            digest.hashString(known + '\0' + password, UTF_8),
            peer,
            () -> check(known, password, peer))
        .orElseThrow(
            () -> new SkepException(ErrorCode.LOGIN_FAILED, "Wrong user name or password"));
  }

  @Override
  public void confirm(User user) {
    identities.confirm(user);
  }

  @Override
  public User actAs(User proxy, String name, InetAddress peer) {
    return name.equalsIgnoreCase(proxy.name()) ? proxy : identities.actAs(proxy, name, peer);
  }

  private Optional<User> check(String name, String password, InetAddress peer) {
    Optional<Account> account = accounts.find(name);
    if (!name.isEmpty() && isRight(name, password, account)) {
      return Optional.of(
          account.map(Account::passwordHash).isPresent()
              ? accounts.user(name, account)
              : identities.admit(name, User.Proof.LDAP, peer));
    }
    // An unknown name is often a password that was typed into the wrong field.
    audit.record(
        account.isPresent() ? name : Audit.UNKNOWN,
        "login-failed",
        "from " + peer.getHostAddress());
    return Optional.empty();
  }

  private boolean isRight(String name, String password, Optional<Account> account) {
    Optional<String> hash = account.map(Account::passwordHash);
    if (hash.isEmpty() && directory.isPresent()) {
      return remembered(
          matchedDirectory, name, password, () -> directory.get().accepts(name, password));
    }
    String stored = hash.orElse(PasswordHash.UNMATCHABLE);
    return remembered(matchedHash, stored, password, () -> matches(password, stored));
  }

  private boolean remembered(
      Cache<HashCode, Boolean> matched, String subject, String password, BooleanSupplier check) {
    HashCode key = digest.hashString(subject + '\0' + password, UTF_8);
    if (matched.getIfPresent(key) == null) {
      if (!check.getAsBoolean()) {
        return false;
      }
      matched.put(key, true);
    }
    return true;
  }

  private boolean matches(String password, String stored) {
    hashing.acquireUninterruptibly();
    try {
      return PasswordHash.matches(password, stored);
    } finally {
      hashing.release();
    }
  }

  @Override
  public User absent(String name, Set<String> groups) {
    return identities.absent(name, groups);
  }
}
