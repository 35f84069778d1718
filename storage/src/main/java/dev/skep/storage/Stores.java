package dev.skep.storage;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.storage.FolderStore.Entry;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/** The way to every file. Local ones bypass Hadoop, which is slow to start and to call. */
public final class Stores {
  private static final Pattern ACID_FOLDER =
      Pattern.compile("base_\\d{7,}(_v\\d+)?|(delete_)?delta_\\d{7,}_\\d{7,}(_v?\\d+)*");

  private final FolderStore local;
  private final Supplier<HadoopStore> starter;
  private @Nullable HadoopStore remote;

  /**
   * @param settings Hadoop's own keys, such as {@code fs.s3a.endpoint}
   */
  public Stores(FolderStore local, Map<String, String> settings) {
    this.local = local;
    this.starter = () -> new HadoopStore(settings);
  }

  public Stores(Supplier<Configuration> configuration) {
    this.local = new LocalStore();
    this.starter = () -> new HadoopStore(configuration.get());
  }

  /** The file system that holds a URI or an absolute path. */
  public FolderStore of(String uri) {
    return LocalStore.holds(uri) ? local : remote();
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
            "the ACID folder %s. Copy its table to an external table in Hive first"
                .formatted(child.uri()));
      }
      collect(child, progress, files);
    }
  }

  private synchronized HadoopStore remote() {
    if (remote == null) {
      remote = starter.get();
    }
    return remote;
  }
}
