package dev.skep.engine.format;

import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** One statement's way to files. Local ones bypass Hadoop, which is slow to start and to call. */
public final class FileSystems {
  private static final Pattern ACID_FOLDER =
      Pattern.compile("base_\\d{7,}(_v\\d+)?|(delete_)?delta_\\d{7,}_\\d{7,}(_v?\\d+)*");
  private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//[^/]*)?");

  private final StatementContext context;
  private final Set<FileSystem> opened = ConcurrentHashMap.newKeySet();

  public FileSystems(StatementContext context) {
    this.context = context;
  }

  /** Null if the location is remote. */
  public static @Nullable Path localPath(String location) {
    String path = FILE_SCHEME.matcher(location).replaceFirst("");
    return path.startsWith("/") ? Path.of(path) : null;
  }

  public static org.apache.hadoop.fs.Path hadoopPath(String location) {
    return new org.apache.hadoop.fs.Path(location.startsWith("/") ? "file:" + location : location);
  }

  /** The session's settings, which must not be changed. */
  public Configuration conf() {
    return context.conf();
  }

  /** A copy of the session's settings for Hadoop's input and output formats. */
  public JobConf newJob() {
    var job = new JobConf(context.conf());
    job.set("fs.file.impl", PlainLocalFileSystem.class.getName());
    job.setBoolean("fs.file.impl.disable.cache", true);
    return job;
  }

  /**
   * The files that hold a folder's rows, in the order of their names: all but the empty and the
   * hidden, with those of its subfolders. A missing folder has none.
   */
  public List<TableFile> list(String location, int partition) {
    List<TableFile> files = new ArrayList<>();
    try {
      collect(stat(location), partition, files);
    } catch (NoSuchFileException | FileNotFoundException e) {
      if (exists(location)) {
        throw new SkepException(
            ErrorCode.CONFLICT, "A file under " + location + " is gone: " + e.getMessage(), e);
      }
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot list " + location + ": " + Failures.reason(e), e);
    }
    return files;
  }

  /** A file's bytes from an offset on. */
  public InputStream open(TableFile file, long offset) throws IOException {
    Path local = file.localPath();
    if (local != null) {
      return Channels.newInputStream(FileChannel.open(local).position(offset));
    }
    FSDataInputStream stream = hadoop(file.location()).open(file.hadoopPath());
    stream.seek(offset);
    return stream;
  }

  /** The file's path or, if it is remote, that of a copy which lasts as long as the statement. */
  public String localCopy(TableFile file) {
    if (file.localPath() != null) {
      return file.location();
    }
    context.checkCancelled();
    try (InputStream in = open(file, 0)) {
      Path copy = Files.createTempFile("remote", "");
      context.own(() -> Files.deleteIfExists(copy));
      Files.copy(in, copy, StandardCopyOption.REPLACE_EXISTING);
      return copy.toString();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** Hadoop's file system for a location. */
  public FileSystem hadoop(String location) throws IOException {
    if (localPath(location) != null) {
      var local = new PlainLocalFileSystem();
      local.initialize(local.getUri(), context.conf());
      return local;
    }
    FileSystem remote = hadoopPath(location).getFileSystem(context.conf());
    // Closing takes it out of Hadoop's cache, where the next session would find its credentials.
    return opened.add(remote) ? context.own(remote) : remote;
  }

  private record Entry(String location, boolean folder, long size) {
    String name() {
      return location.substring(location.lastIndexOf('/') + 1);
    }

    static Entry of(FileStatus status) {
      return new Entry(status.getPath().toString(), status.isDirectory(), status.getLen());
    }
  }

  private void collect(Entry entry, int partition, List<TableFile> files) throws IOException {
    if (!entry.folder()) {
      if (entry.size() > 0) {
        files.add(new TableFile(entry.location(), entry.size(), partition, false));
      }
      return;
    }
    context.checkCancelled();
    List<Entry> children = children(entry.location());
    children.sort(Comparator.comparing(Entry::location));
    for (Entry child : children) {
      if (child.folder() && ACID_FOLDER.matcher(child.name()).matches()) {
        throw new SkepException(
            ErrorCode.UNSUPPORTED,
            "the ACID folder %s. Copy its table to an external table in Hive first"
                .formatted(child.location()));
      }
      collect(child, partition, files);
    }
  }

  private List<Entry> children(String folder) throws IOException {
    List<Entry> children = new ArrayList<>();
    Path local = localPath(folder);
    if (local == null) {
      for (FileStatus status : hadoop(folder).listStatus(hadoopPath(folder))) {
        if (isVisible(status.getPath().getName())) {
          children.add(Entry.of(status));
        }
      }
      return children;
    }
    try (var paths = Files.newDirectoryStream(local)) {
      for (Path path : paths) {
        if (isVisible(path.getFileName().toString())) {
          children.add(stat(path));
        }
      }
    }
    return children;
  }

  private Entry stat(String location) throws IOException {
    Path local = localPath(location);
    return local != null
        ? stat(local)
        : Entry.of(hadoop(location).getFileStatus(hadoopPath(location)));
  }

  private static Entry stat(Path path) throws IOException {
    var attributes = Files.readAttributes(path, BasicFileAttributes.class);
    return new Entry(path.toString(), attributes.isDirectory(), attributes.size());
  }

  private boolean exists(String location) {
    try {
      stat(location);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  public static boolean isVisible(String name) {
    return !name.startsWith("_") && !name.startsWith(".");
  }
}
