package dev.skep.storage;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What statements and user code may do with each path, whoever their user is. The daemon checks
 * what it does for a statement against these rules, and has the kernel hold workers to the same.
 */
public final class PathPolicy {
  private static final int MAX_LINKS = 40;
  private static final String HIDDEN = "the server's home or configuration, or a hidden path";

  /** What may be done at and below a path, from least to most. */
  public enum Access {
    NONE,
    /** Code may read the files whose names it knows. No statement may name them. */
    READ_UNLISTED,
    /** Code may read here. No statement may, since it would do so as the daemon. */
    READ_BY_CODE,
    READ,
    WRITE
  }

  /** What a statement is about to do with a path. */
  public enum Use {
    READ(Access.READ, false),
    /** Reads all that lies below it. */
    READ_ALL(Access.READ, true),
    /** Creates it, or something in it. */
    WRITE(Access.WRITE, false),
    /** Deletes or moves it, or what it holds. */
    OVERWRITE(Access.WRITE, true);

    private final Access needs;
    private final boolean belowToo;

    Use(Access needs, boolean belowToo) {
      this.needs = needs;
      this.belowToo = belowToo;
    }
  }

  /** What a statement's user may not do, where the rules allow it. */
  public interface Guard {
    /** The reason, in words that follow the path. */
    Optional<String> refusal(String uri, Use use);
  }

  private final Guard guard;
  private final Map<Path, Access> spelled;
  private final Path databases;
  private final @Nullable String remoteWarehouse;
  private volatile Map<Path, Access> rules = Map.of();

  /**
   * @param rules by absolute path, which need not exist; the nearest ancestor's access holds, and
   *     the root's is WRITE
   * @param databases the real path of the folder that holds a folder for each database
   */
  public PathPolicy(Map<Path, Access> rules, Path databases, @Nullable String remoteWarehouse) {
    this.spelled = Map.copyOf(rules);
    this.databases = databases;
    this.remoteWarehouse = remoteWarehouse;
    this.guard = (_, _) -> Optional.empty();
    refresh();
  }

  private PathPolicy(PathPolicy base, Guard guard) {
    this.spelled = base.spelled;
    this.databases = base.databases;
    this.remoteWarehouse = base.remoteWarehouse;
    this.rules = base.rules;
    this.guard = guard;
  }

  /** The rules as they are now, for one statement. */
  public PathPolicy and(Guard user) {
    return new PathPolicy(this, user);
  }

  /** Follows the rules' links anew: one to a secret moves when the secret is replaced. */
  public void refresh() {
    Map<Path, Access> resolved = new HashMap<>();
    spelled.forEach(
        (path, access) ->
            resolved.merge(real(path), access, BinaryOperator.minBy(Access::compareTo)));
    rules = Map.copyOf(resolved);
  }

  /** The rules, by real path. */
  public Map<Path, Access> rules() {
    return rules;
  }

  /** The {@linkplain Uris#absolute absolute URI} of a path, if a statement may use it so. */
  public String check(String name, Use use) {
    String uri = Uris.absolute(name);
    Optional<String> refusal = refusal(uri, use);
    if (refusal.isPresent()) {
      throw new SkepException(ErrorCode.NOT_ALLOWED, Uris.shown(uri) + refusal.get());
    }
    return uri;
  }

  /** Whether a statement may use an absolute URI so. */
  public boolean allows(String uri, Use use) {
    return refusal(uri, use).isEmpty();
  }

  private Optional<String> refusal(String uri, Use use) {
    if (Uris.localPath(uri) instanceof Path local) {
      return refusal(local, use).or(() -> guard.refusal(uri, use));
    }
    if (remoteWarehouse != null) {
      String plain = Uris.plain(uri);
      String own = Uris.plain(remoteWarehouse);
      if (Uris.isWithin(plain, own) || (use.belowToo && Uris.isWithin(own, plain))) {
        return Optional.of(" lies in or holds the server's warehouse");
      }
    }
    return guard.refusal(uri, use);
  }

  private Optional<String> refusal(Path path, Use use) {
    Path real = real(path);
    Access access = accessAt(real, rules);
    if (access.compareTo(Access.READ) < 0
        || accessAt(path, spelled).compareTo(Access.READ) < 0
        || real.equals(databases)) {
      return Optional.of(" is inside " + HIDDEN);
    }
    if (access.compareTo(use.needs) < 0) {
      return Optional.of(" belongs to the system, to Skep or to its account, and is read-only");
    }
    if (use == Use.OVERWRITE && databases.equals(real.getParent())) {
      return Optional.of(
          " is a database's folder inside the server's home, and cannot be overwritten");
    }
    if (use.belowToo && (holdsLess(real, rules, use) || holdsLess(path, spelled, use))) {
      return Optional.of(
          use == Use.OVERWRITE
              ? " holds the server's home, configuration or program, or another protected path, and cannot be overwritten"
              : " holds " + HIDDEN);
    }
    return Optional.empty();
  }

  /** The access that the nearest rule gives. */
  public static Access accessAt(Path path, Map<Path, Access> rules) {
    for (Path step = path; step != null; step = step.getParent()) {
      if (rules.get(step) instanceof Access access) {
        return access;
      }
    }
    return Access.WRITE;
  }

  private static boolean holdsLess(Path folder, Map<Path, Access> rules, Use use) {
    return rules.entrySet().stream()
        .anyMatch(
            rule -> rule.getValue().compareTo(use.needs) < 0 && rule.getKey().startsWith(folder));
  }

  /** Where a path leads, also where it does not exist yet or ends in a dangling link. */
  public static Path real(Path path) {
    try {
      return real(path.toAbsolutePath(), 0);
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot resolve " + path + ": " + e.getMessage(), e);
    }
  }

  private static Path real(Path path, int linksFollowed) throws IOException {
    Path parent = path.getParent();
    if (parent == null || Files.exists(path)) {
      return path.toRealPath();
    }
    Path realParent = real(parent, linksFollowed);
    if (!Files.isSymbolicLink(path)) {
      return realParent.resolve(path.getFileName()).normalize();
    }
    if (linksFollowed == MAX_LINKS) {
      throw new IOException("too many symbolic links");
    }
    return real(realParent.resolve(Files.readSymbolicLink(path)), linksFollowed + 1);
  }
}
