package dev.skep.server.table;

import com.google.common.collect.TreeMultiset;
import dev.skep.registry.Catalog;
import dev.skep.registry.table.RetiredFiles;
import dev.skep.storage.LocalStore;
import dev.skep.storage.Stores;
import dev.skep.storage.WarehouseChecksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Managed tables' files. One that has left its table stays while any statement may read it. */
final class Warehouse implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);
  private static final int SUFFIX_CHARACTERS = 60;

  private final Path root;
  private final @Nullable String remote;
  private final Stores stores;
  private final Catalog catalog;
  private final RetiredFiles retired;
  private final InstantSource clock;
  private final TreeMultiset<Long> pinned = TreeMultiset.create();

  /** The files whose failed deletion has been logged. */
  private final Set<String> stubborn = new HashSet<>();

  /** A revision that the catalog has reached, so that no later look-up sees an older one. */
  private long reached;

  /**
   * @param remote the URI of the folder for new files, if they do not go to {@code root}
   */
  Warehouse(
      Path root,
      @Nullable String remote,
      Stores stores,
      Catalog catalog,
      String server,
      InstantSource clock)
      throws IOException {
    this.remote = remote;
    this.stores = stores;
    this.root = Files.createDirectories(root);
    this.catalog = catalog;
    this.retired = new RetiredFiles(catalog, server);
    this.clock = clock;
    this.reached = catalog.revision();
    retired.report(reached, clock.instant());
  }

  /**
   * A name within the warehouse that no one can guess. It holds the file's checksum, and ends as
   * the file's name does, for its codec.
   */
  String newName(Path file) throws IOException {
    return newName(String.valueOf(file.getFileName()), "." + WarehouseChecksum.of(file));
  }

  /** The same without a checksum, for a file that was written straight to the remote warehouse. */
  String newName(String fileName) {
    return newName(fileName, "");
  }

  private String newName(String fileName, String checksum) {
    String id = UUID.randomUUID().toString();
    String suffix = fileName.replaceFirst("^[\\p{XDigit}-]{37}", "").replaceAll("[^\\w.-]", "_");
    return (remote == null ? id.substring(0, 2) : remote)
        + "/"
        + id
        + checksum
        + "-"
        + suffix.substring(Math.max(0, suffix.length() - SUFFIX_CHARACTERS));
  }

  /** The name of a file that a split gives by its location. */
  String name(String location) {
    return location.contains("://") ? location : root.relativize(root.resolve(location)).toString();
  }

  String uri(String name) {
    return name.contains("://") ? name : LocalStore.uri(root.resolve(name));
  }

  /** The folder for new files, if it is not on this machine. */
  Optional<String> remote() {
    return Optional.ofNullable(remote);
  }

  /** Keeps all files that tables list from now on, until it is closed. */
  synchronized AutoCloseable pin() {
    long revision = reached;
    pinned.add(revision);
    return () -> unpin(revision);
  }

  /** Deletes the files that no statement can be reading. */
  void collect() {
    long horizon = advance(catalog.revision());
    if (!retired.any()) {
      return;
    }
    retired.report(horizon, clock.instant());
    List<String> deleted = new ArrayList<>();
    for (String name : retired.unread(clock.instant())) {
      try {
        stores.of(uri(name)).delete(uri(name));
        deleted.add(name);
        stubborn.remove(name);
      } catch (IOException e) {
        if (stubborn.add(name)) {
          LOG.warn("Could not delete {}, and will try again", uri(name), e);
        }
      }
    }
    if (!deleted.isEmpty()) {
      retired.forget(deleted);
    }
  }

  @Override
  public void close() {
    retired.leave();
  }

  private synchronized long advance(long revision) {
    reached = Math.max(reached, revision);
    return pinned.isEmpty() ? reached : pinned.elementSet().first();
  }

  private synchronized void unpin(long revision) {
    pinned.remove(revision);
  }
}
