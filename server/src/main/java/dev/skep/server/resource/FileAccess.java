package dev.skep.server.resource;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Invocation;
import dev.skep.storage.HadoopSettings;
import dev.skep.storage.LocalStore;
import dev.skep.storage.PathPolicy;
import dev.skep.storage.Stores;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The daemon's way to files.
 *
 * @param stores for the server's own files: unchecked, and with the server's credentials
 * @param hadoop the server's keys for Hadoop's file systems
 */
public record FileAccess(PathPolicy policy, Stores stores, Map<String, String> hadoop) {
  /**
   * The files as a statement may use them: under the policy, and with its session's credentials.
   */
  public Stores of(Invocation statement) {
    Map<String, String> own = ownKeys(statement);
    return (own.isEmpty()
            ? stores
            : statement
                .session()
                .state(Connections.class, Connections::new)
                .with(own, hadoop, statement))
        .under(policy);
  }

  /**
   * For paths that a statement names, which must not lead to tables that are closed to its user.
   */
  public FileAccess namedBy(Invocation statement) {
    return new FileAccess(policy.and(statement.clearance()), stores, hadoop);
  }

  /** A path as a statement names it, with what it leaves to {@code fs.defaultFS}. */
  public String qualified(Invocation statement, String name) {
    String defaultFs =
        Objects.requireNonNullElse(
            statement.setting(HadoopSettings.DEFAULT_FS),
            hadoop.getOrDefault(HadoopSettings.DEFAULT_FS, "file:///"));
    return Uris.qualified(name, defaultFs, statement.session().user().name());
  }

  /**
   * A commit uses the server's settings, since it must be finished or undone after its session has
   * gone. So a session for which the URI may lead to another server cannot change a table there.
   */
  public void requireSameStore(Invocation statement, String uri) {
    String family = uri.startsWith("s3") ? "fs." : "dfs.";
    if (!LocalStore.holds(uri)) {
      ownKeys(statement)
          .forEach(
              (key, _) -> {
                if (key.startsWith(family) && HadoopSettings.isAddress(key)) {
                  throw new SkepException(
                      ErrorCode.UNSUPPORTED,
                      "changing %s while the session sets %s. RESET that, or have the server's operator set hadoop.%2$s"
                          .formatted(uri, key));
                }
              });
    }
  }

  public boolean hasOwnKeys(Invocation statement) {
    return !ownKeys(statement).isEmpty();
  }

  /** Empty unless the session signs in otherwise than the server, or elsewhere. */
  Map<String, String> ownKeys(Invocation statement) {
    Map<String, String> own = HadoopSettings.forDaemon(statement.session().settings().changed());
    own.putAll(HadoopSettings.forDaemon(statement.overlay()));
    own.entrySet().removeAll(hadoop.entrySet());
    return own;
  }

  /** One session's stores, by its keys. No other session gets them. */
  private static final class Connections implements AutoCloseable {
    private final Map<Map<String, String>, Stores> byKeys = new HashMap<>();

    synchronized Stores with(
        Map<String, String> own, Map<String, String> servers, Invocation statement) {
      if (!byKeys.containsKey(own) && statement.runsAlone()) {
        close();
      }
      return byKeys.computeIfAbsent(own, _ -> Stores.ofSession(servers, own));
    }

    @Override
    public synchronized void close() {
      try {
        for (Stores stores : byKeys.values()) {
          stores.close();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        byKeys.clear();
      }
    }
  }
}
