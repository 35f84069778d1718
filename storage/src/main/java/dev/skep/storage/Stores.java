package dev.skep.storage;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.storage.FolderStore.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobPattern;
import org.jspecify.annotations.Nullable;

/** The way to every file. Local ones bypass Hadoop, which is slow to start and to call. */
public final class Stores implements Closeable {
  private static final Pattern ACID_FOLDER =
      Pattern.compile("base_\\d{7,}(_v\\d+)?|(delete_)?delta_\\d{7,}_\\d{7,}(_v?\\d+)*");

  private final FolderStore local;
  private final Supplier<HadoopStore> starter;
  private final @Nullable PathPolicy policy;
  private @Nullable HadoopStore remote;

  /**
   * With connections of its own, which {@link #close} ends.
   *
   * @param settings Hadoop's own keys, such as {@code fs.s3a.endpoint}
   */
  public Stores(FolderStore local, Map<String, String> settings) {
    this(local, () -> new HadoopStore(settings), null);
  }

  /** With the connections in Hadoop's cache, which format libraries share. */
  public Stores(Supplier<Configuration> configuration) {
    this(new LocalStore(), () -> new HadoopStore(configuration.get()), null);
  }

  private Stores(FolderStore local, Supplier<HadoopStore> starter, @Nullable PathPolicy policy) {
    this.local = local;
    this.starter = starter;
    this.policy = policy;
  }

  /** A session's, with its {@linkplain HadoopSettings#forDaemon own keys} over the server's. */
  public static Stores ofSession(Map<String, String> servers, Map<String, String> own) {
    return new Stores(
        new LocalStore(),
        () -> {
          own.forEach(HadoopSettings::check);
          Map<String, String> settings = new HashMap<>(servers);
          settings.putAll(own);
          return new HadoopStore(settings);
        },
        null);
  }

  /** A view of the same files that does only what the policy allows. It needs no closing. */
  public Stores under(PathPolicy rules) {
    return new Stores(local, this::remote, rules);
  }

  /** The file system that holds a URI or an absolute path. */
  public FolderStore of(String uri) {
    FolderStore store = LocalStore.holds(uri) ? local : remote();
    return policy == null ? store : new GuardedStore(store, policy);
  }

  /** The same as Hadoop's class, for format libraries. It is shared, so do not close it. */
  public FileSystem hadoop(String uri) throws IOException {
    return remote().system(uri);
  }

  /**
   * The files that hold a folder's rows, in the order of their names: all but the empty and the
   * hidden, with those of its subfolders. Links are followed. A missing folder has none, and a file
   * stands for itself.
   *
   * @param progress runs before each folder, and may throw to stop the listing
   * @throws NoSuchFileException if a link in the folder leads nowhere
   */
  public List<Entry> dataFiles(String folder, Runnable progress) throws IOException {
    List<Entry> files = new ArrayList<>();
    Optional<Entry> root = of(folder).follow(folder);
    if (root.isPresent()) {
      collect(root.get(), progress, files);
    }
    return files;
  }

  /** What has this name or, if nothing does, what matches it as a pattern of Hadoop's. */
  public List<Entry> glob(String pattern) throws IOException {
    Optional<Entry> named = of(pattern).follow(pattern);
    if (named.isPresent() || !pattern.matches("(?s).*[*?\\[{].*")) {
      return named.stream().toList();
    }
    List<Entry> matches = new ArrayList<>();
    // Alternatives may hold slashes, as in {2025/12,2026/01}.
    for (String alternative : GlobExpander.expand(pattern)) {
      match(alternative, matches);
    }
    return matches.stream().distinct().sorted(Comparator.comparing(Entry::uri)).toList();
  }

  private void match(String pattern, List<Entry> matches) throws IOException {
    GlobPattern names;
    try {
      names = new GlobPattern(Uris.name(pattern));
    } catch (RuntimeException e) {
      throw new IOException("Illegal file pattern: " + e.getMessage(), e);
    }
    for (Entry folder : glob(Uris.parent(pattern))) {
      if (folder.type() == FolderStore.Type.FOLDER) {
        for (Entry entry : of(pattern).list(folder.uri())) {
          if (names.matches(entry.name())) {
            matches.add(
                entry.type() == FolderStore.Type.OTHER
                    ? of(pattern).follow(entry.uri()).orElse(entry)
                    : entry);
          }
        }
      }
    }
  }

  private void collect(Entry entry, Runnable progress, List<Entry> files) throws IOException {
    if (entry.type() != FolderStore.Type.FOLDER) {
      if (entry.size() > 0) {
        files.add(entry);
      }
      return;
    }
    progress.run();
    FolderStore store = of(entry.uri());
    List<Entry> children = new ArrayList<>(store.list(entry.uri()));
    children.removeIf(Entry::isHidden);
    children.sort(Comparator.comparing(Entry::uri));
    for (Entry listed : children) {
      Entry child =
          listed.type() != FolderStore.Type.OTHER
              ? listed
              : store.follow(listed.uri()).orElseThrow(() -> new NoSuchFileException(listed.uri()));
      if (child.type() == FolderStore.Type.FOLDER && ACID_FOLDER.matcher(child.name()).matches()) {
        throw new SkepException(
            ErrorCode.UNSUPPORTED,
            "the ACID folder %s. Attach its metastore with the setting hive.metastore.uris"
                .formatted(child.uri()));
      }
      collect(child, progress, files);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (remote != null && policy == null) {
      remote.close();
    }
  }

  private synchronized HadoopStore remote() {
    if (remote == null) {
      remote = starter.get();
    }
    return remote;
  }
}
