package dev.skep.registry;

import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * The database that describes all that users have stored. Writers take turns, also across servers,
 * and readers see a snapshot, so the same SQL behaves alike on SQLite and on PostgreSQL.
 */
public final class Catalog implements AutoCloseable {
  private static final int CONNECTIONS = 8;
  private static final int LOCK_SECONDS = 30;
  private static final int SOCKET_SECONDS = 120;
  private static final int SQLITE_IOERR = 10;
  private static final int SQLITE_FULL = 13;

  private final HikariDataSource pool;
  private final Jdbi jdbi;
  private final @Nullable PostgresCommits postgres;
  private @Nullable Reserve reserve;

  /** Spares this server's writers the database's own way of waiting, which for SQLite is sleep. */
  private final ReentrantLock writer = new ReentrantLock(true);

  private Catalog(HikariConfig config, boolean postgres) {
    config.setPoolName("catalog");
    config.setMaximumPoolSize(CONNECTIONS);
    config.setMinimumIdle(1);
    try {
      this.pool = new HikariDataSource(config);
    } catch (PoolInitializationException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot open the catalog: " + e.getMessage(), e);
    }
    this.jdbi = Jdbi.create(pool);
    this.postgres = postgres ? new PostgresCommits(jdbi) : null;
    try {
      Migrations.apply(pool);
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  /** Opens or creates a catalog in one file. A commit is on disk when it returns. */
  public static Catalog sqlite(Path file) {
    HikariConfig config = new HikariConfig();
    config.setDriverClassName("org.sqlite.JDBC");
    config.setJdbcUrl("jdbc:sqlite:" + file.toUri());
    config.addDataSourceProperty("journal_mode", "WAL");
    config.addDataSourceProperty("synchronous", "FULL");
    config.addDataSourceProperty("foreign_keys", "true");
    config.addDataSourceProperty("busy_timeout", String.valueOf(LOCK_SECONDS * 1000));
    return new Catalog(config, false);
  }

  /** The same, with a file that keeps room for it on a full disk. */
  public static Catalog sqlite(Path file, Path reserve) {
    Catalog catalog = sqlite(file);
    catalog.reserve = new Reserve(reserve);
    return catalog;
  }

  /** Opens or creates a catalog in the database of a {@code jdbc:postgresql:} URL. */
  public static Catalog postgres(String url, Optional<String> password) {
    HikariConfig config = new HikariConfig();
    config.setDriverClassName("org.postgresql.Driver");
    config.setJdbcUrl(url);
    password.ifPresent(config::setPassword);
    // The URL and the database's own settings go before these.
    config.addDataSourceProperty("socketTimeout", String.valueOf(SOCKET_SECONDS));
    config.addDataSourceProperty("tcpKeepAlive", "true");
    config.setConnectionInitSql(
        "SELECT set_config('lock_timeout', '%ds', false) WHERE current_setting('lock_timeout') = '0'"
            .formatted(LOCK_SECONDS));
    return new Catalog(config, true);
  }

  /** Runs queries against one snapshot. */
  public <T> T read(Function<Handle, T> queries) {
    if (postgres != null) {
      postgres.requireSettled();
    }
    try {
      return jdbi.inTransaction(
          handle -> {
            isolate(handle);
            return queries.apply(handle);
          });
    } catch (JdbiException e) {
      throw failure("read", e);
    }
  }

  /**
   * Runs as the only writer, and commits unless the work throws. On a full disk it may run twice.
   */
  public <T> T write(Function<Handle, T> work) {
    Function<Handle, T> inTurn =
        handle -> {
          handle.execute("UPDATE catalog_revision SET revision = revision + 1");
          return work.apply(handle);
        };
    writer.lock();
    try {
      if (postgres == null) {
        return writeFile(inTurn);
      }
      postgres.requireSettled();
      return postgres.inTransaction(inTurn);
    } catch (JdbiException | IOException e) {
      throw failure("write", e);
    } finally {
      writer.unlock();
    }
  }

  private <T> T writeFile(Function<Handle, T> work) throws IOException {
    try {
      T result = jdbi.inTransaction(work::apply);
      if (reserve != null) {
        reserve.fill();
      }
      return result;
    } catch (JdbiException e) {
      if (reserve != null
          && Throwables.getRootCause(e) instanceof SQLException cause
          && (cause.getErrorCode() == SQLITE_FULL || cause.getErrorCode() == SQLITE_IOERR)) {
        return reserve.lendTo(() -> jdbi.inTransaction(work::apply));
      }
      throw e;
    }
  }

  /** As {@link #write}, for work with no result. */
  public void update(Consumer<Handle> work) {
    write(
        handle -> {
          work.accept(handle);
          return true;
        });
  }

  /**
   * Gives a snapshot together with something outside the catalog that belongs to the same moment.
   * Writers wait only while {@code moment} runs.
   */
  public <M, T> T freeze(Function<Handle, M> moment, BiFunction<Handle, M, T> queries) {
    // A handle of its own: read() would share this thread's with write().
    try (Handle handle = jdbi.open()) {
      return handle.inTransaction(
          snapshot -> {
            isolate(snapshot);
            M seen =
                write(
                    writing -> {
                      // A snapshot begins with its first query.
                      snapshot
                          .select("SELECT revision FROM catalog_revision")
                          .mapTo(long.class)
                          .one();
                      return moment.apply(writing);
                    });
            return queries.apply(snapshot, seen);
          });
    }
  }

  /** What SQLite finds wrong with its own file. PostgreSQL has its own tools. */
  public List<String> damage() {
    if (postgres != null) {
      return List.of();
    }
    return read(handle -> handle.select("PRAGMA integrity_check").mapTo(String.class).list())
        .stream()
        .filter(finding -> !finding.equals("ok"))
        .map(finding -> "The catalog is damaged: " + finding)
        .toList();
  }

  /** A number that grows with every write by any server: what was read at it is still true. */
  public long revision() {
    // Nearly every statement asks, and plain JDBC is several times quicker than a Jdbi handle.
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT revision FROM catalog_revision")) {
      row.next();
      return row.getLong(1);
    } catch (SQLException e) {
      throw unreadable(e);
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  private void isolate(Handle transaction) {
    if (postgres != null) {
      transaction.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    }
  }

  static SkepException unreadable(SQLException cause) {
    return failure("read", cause);
  }

  /** Jdbi's own message would show the statement with its values. */
  private static SkepException failure(String action, Exception e) {
    Throwable cause = e instanceof JdbiException && e.getCause() != null ? e.getCause() : e;
    return new SkepException(
        ErrorCode.INVALID_OPERATION, "Cannot " + action + " the catalog: " + cause.getMessage(), e);
  }
}
