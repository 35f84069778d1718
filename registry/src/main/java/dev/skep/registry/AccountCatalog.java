package dev.skep.registry;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** The stored users. */
public final class AccountCatalog {
  private static final String SELECT = "SELECT name, role, password_hash FROM accounts";
  private static final RowMapper<Account> MAPPER =
      (row, _) -> new Account(row.getString(1), row.getString(2), row.getString(3));

  /**
   * A stored user.
   *
   * @param passwordHash null where a directory checks the password
   */
  public record Account(String name, String role, @Nullable String passwordHash) {}

  private final Catalog catalog;

  public AccountCatalog(Catalog catalog) {
    this.catalog = catalog;
  }

  public Optional<Account> find(String name) {
    return catalog.read(
        handle -> handle.select(SELECT + " WHERE name = ?", name).map(MAPPER).findOne());
  }

  public List<Account> all() {
    return catalog.read(handle -> handle.select(SELECT + " ORDER BY name").map(MAPPER).list());
  }

  /** False if the name is taken. */
  public boolean add(Account account) {
    return changesOne(
        "INSERT INTO accounts VALUES (?, ?, NULLIF(?, '')) ON CONFLICT DO NOTHING",
        account.name(),
        account.role(),
        account.passwordHash() == null ? "" : account.passwordHash());
  }

  /** False if there is no such user, as for the methods below. */
  public boolean setPasswordHash(String name, String passwordHash) {
    return changesOne("UPDATE accounts SET password_hash = ? WHERE name = ?", passwordHash, name);
  }

  public boolean setRole(String name, String role) {
    return changesOne("UPDATE accounts SET role = ? WHERE name = ?", role, name);
  }

  public boolean remove(String name) {
    return catalog.write(
        handle -> {
          boolean found = handle.execute("DELETE FROM accounts WHERE name = ?", name) == 1;
          if (found) {
            GrantCatalog.forget(handle, new Principal(Principal.Type.USER, name));
          }
          return found;
        });
  }

  private boolean changesOne(String sql, Object... values) {
    return catalog.write(handle -> handle.execute(sql, values)) == 1;
  }
}
