package dev.skep.server.worker;

import dev.skep.model.SkepException;
import dev.skep.storage.PathPolicy;
import dev.skep.storage.PathPolicy.Access;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that one worker can reach. Landlock's rules only allow, so a folder that holds a more
 * closed path is split: each of its entries gets a rule, and entries that appear later have none.
 */
final class Reach {
  private final Map<Path, Access> policy;
  private final Map<Path, Access> rules = new HashMap<>();
  private final Map<Path, Access> split = new HashMap<>();
  private final Set<Object> ruledFiles = new HashSet<>();

  /**
   * @param policy by real path; the nearest ancestor's access holds, and the root's is WRITE
   */
  Reach(Map<Path, Access> policy) {
    this.policy = policy;
    if (!policy.isEmpty()) {
      visit(Path.of("/"), Access.WRITE);
      policy.forEach(this::visit);
    }
  }

  Map<Path, Access> rules() {
    return rules;
  }

  /** Whether user code may change the file at this real path, be it only its mode. */
  boolean mayChange(Path real) {
    return real.isAbsolute()
        && PathPolicy.accessAt(real, policy) == Access.WRITE
        && !split.containsKey(real);
  }

  /** Whether this worker cannot reach the path although one started now could. */
  boolean misses(Path path) {
    if (split.isEmpty()) {
      return false;
    }
    for (Path entry = real(path); entry.getParent() != null; entry = entry.getParent()) {
      Access inherited = split.get(entry.getParent());
      if (inherited != null) {
        Object identity = identity(entry);
        return policy.getOrDefault(entry, inherited) != Access.NONE
            && !split.containsKey(entry)
            && identity != null
            && !ruledFiles.contains(identity);
      }
    }
    return false;
  }

  /**
   * Whether data may have appeared that this worker misses. Dot files and the system's temporary
   * folder change too often to count.
   */
  boolean isOutdated() {
    Path temporary = real(Path.of(System.getProperty("java.io.tmpdir")));
    return split.keySet().stream()
        .filter(folder -> !folder.equals(temporary))
        .flatMap(folder -> entries(folder).stream())
        .anyMatch(entry -> !entry.getFileName().toString().startsWith(".") && misses(entry));
  }

  /** A path that cannot be resolved is out of every worker's reach alike. */
  private static Path real(Path path) {
    try {
      return PathPolicy.real(path);
    } catch (SkepException _) {
      return Path.of("/");
    }
  }

  private void visit(Path path, Access access) {
    Object identity = identity(path);
    if (access == Access.NONE || identity == null || split.containsKey(path)) {
      return;
    }
    if (policy.entrySet().stream()
        .noneMatch(
            rule -> rule.getKey().startsWith(path) && rule.getValue().compareTo(access) < 0)) {
      rules.put(path, access);
      ruledFiles.add(identity);
      return;
    }
    split.put(path, access);
    entries(path).forEach(entry -> visit(entry, policy.getOrDefault(entry, access)));
  }

  /** What the server itself may not list stays out of the worker's reach. */
  private static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  /** Null for a link, which its target's rule covers, and for what is gone. */
  private static @Nullable Object identity(Path path) {
    try {
      BasicFileAttributes attributes =
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return attributes.isSymbolicLink()
          ? null
          : Objects.requireNonNullElse(attributes.fileKey(), path);
    } catch (IOException e) {
      return null;
    }
  }
}
