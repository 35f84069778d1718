package dev.skep.server.table;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.table.Tables;
import dev.skep.registry.table.Tables.Claim;
import dev.skep.storage.LocalStore;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose rows lie in a folder, by where locations really lead and not by their spelling.
 * Tables may share a folder, as they may in Hive; but no statement on an outer folder takes an
 * inner table's files. An instance serves one commit.
 */
final class FolderOwners {
  /**
   * @param partition null for the whole table
   */
  record Owner(String table, @Nullable List<String> partition) {}

  private final Tables tables;
  private final Map<Path, Path> realPaths = new HashMap<>();

  /** By each real place that a claim needs: its folder, and every link on the way there. */
  private final Map<String, List<Claim>> claims = new HashMap<>();

  private final Supplier<FolderSet> places;

  /**
   * @param leaving those whose claims end with this commit
   * @param attached the claims of other catalogs' tables
   */
  FolderOwners(TableStorage storage, Set<Owner> leaving, List<Claim> attached) {
    tables = storage.tables();
    places =
        Suppliers.memoize(
            () -> {
              for (Claim claim : Iterables.concat(tables.claims(), attached)) {
                if (!leaving.contains(new Owner(claim.tableId(), null))
                    && !leaving.contains(new Owner(claim.tableId(), claim.partition()))) {
                  List<String> needed = linksOnTheWay(claim.location());
                  needed.add(resolve(claim.location()));
                  needed.forEach(
                      place -> claims.computeIfAbsent(place, _ -> new ArrayList<>()).add(claim));
                }
              }
              return new FolderSet(claims.keySet());
            });
  }

  /** Whether some table or partition reads files in the folder. */
  boolean isRead(String folder) {
    return places.get().overlaps(resolve(folder));
  }

  /** Whether a table, such as one that was renamed, has this folder or one inside it. */
  boolean isTaken(String folder) {
    String real = resolve(folder);
    return !places.get().below(real).isEmpty()
        || claims.containsKey(real)
        || tables.anyLocatedAt(folder);
  }

  /** Refuses to empty a folder in which another lies that is not emptied too. */
  void requireNoneInside(String folder, Set<String> emptied) {
    String real = resolve(folder);
    for (String inner : places.get().below(real)) {
      // What readers do not see is not removed.
      if (Uris.isVisible(inner.substring(Uris.child(real, "").length()))) {
        for (Claim claim : claims.getOrDefault(inner, List.of())) {
          if (!emptied.contains(claim.location())) {
            throw new SkepException(
                ErrorCode.INVALID_OPERATION,
                "Emptying %s would destroy the rows of %s, which lie in %s. Nothing was changed. Move or drop that first."
                    .formatted(folder, claim.describe(), claim.location()));
          }
        }
      }
    }
  }

  /** The one spelling of a folder, which need not exist. */
  String resolve(String uri) {
    return Uris.localPath(uri) instanceof Path path ? LocalStore.uri(real(path)) : Uris.plain(uri);
  }

  private List<String> linksOnTheWay(String uri) {
    List<String> found = new ArrayList<>();
    for (Path step = Uris.localPath(uri);
        step != null && step.getParent() instanceof Path parent;
        step = parent) {
      Path place = real(parent).resolve(step.getFileName());
      if (!place.equals(real(step))) {
        found.add(LocalStore.uri(place));
      }
    }
    return found;
  }

  /** Partitions share their parents, so each costs one look at the disk. */
  private Path real(Path path) {
    Path real = realPaths.get(path);
    if (real == null) {
      real =
          path.getParent() instanceof Path parent ? real(parent).resolve(path.getFileName()) : path;
      try {
        real = Files.isSymbolicLink(real) ? real.toRealPath() : real;
      } catch (IOException _) {
        // A link that leads nowhere holds no rows.
      }
      realPaths.put(path, real);
    }
    return real;
  }
}
