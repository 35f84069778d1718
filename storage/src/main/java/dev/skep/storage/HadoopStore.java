package dev.skep.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** HDFS, S3 and whatever else Hadoop reaches. */
final class HadoopStore implements FolderStore {
  private static final String S3_SUPPORT = "org/apache/hadoop/fs/s3a/S3AFileSystem.class";

  private final Configuration configuration;

  /** Null where Hadoop's cache is used, which tells no two sets of credentials apart. */
  private final @Nullable Map<URI, FileSystem> own;

  HadoopStore(Configuration configuration) {
    this.configuration = configuration;
    this.own = null;
  }

  HadoopStore(Map<String, String> settings) {
    this.configuration = new Configuration();
    this.own = new ConcurrentHashMap<>();
    HadoopSettings.S3_SCHEMES.forEach(configuration::set);
    settings.forEach(configuration::set);
  }

  @Override
  public InputStream open(String uri, long offset) throws IOException {
    FSDataInputStream stream = system(uri).open(new Path(uri));
    stream.seek(offset);
    return stream;
  }

  @Override
  public OutputStream create(String uri) throws IOException {
    return system(uri).create(new Path(uri), false);
  }

  @Override
  public Optional<Entry> find(String uri) throws IOException {
    try {
      return Optional.of(entry(uri, system(uri).getFileStatus(new Path(uri))));
    } catch (FileNotFoundException _) {
      return Optional.empty();
    }
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    try {
      return Arrays.stream(system(folder).listStatus(new Path(folder)))
          .map(status -> entry(Uris.child(folder, status.getPath().getName()), status))
          .toList();
    } catch (FileNotFoundException _) {
      return List.of();
    }
  }

  @Override
  public FileStatus status(String uri) throws IOException {
    return system(uri).getFileStatus(new Path(uri));
  }

  @Override
  public void setMode(String uri, short mode) throws IOException {
    system(uri).setPermission(new Path(uri), new FsPermission(mode));
  }

  @Override
  public void makeFolder(String uri) throws IOException {
    if (!system(uri).mkdirs(new Path(uri))) {
      throw new IOException("could not create " + uri);
    }
  }

  @Override
  public void move(String from, String to) throws IOException {
    if (LocalStore.holds(from)) {
      // A worker's stage, which goes with its statement.
      try (OutputStream out = create(to)) {
        Files.copy(LocalStore.path(from), out);
      }
    } else if (!system(from).rename(new Path(from), new Path(to))) {
      throw new IOException("could not move " + from + " to " + to);
    }
  }

  @Override
  public void sync(String uri) {
    // These stores keep a file once it has been closed.
  }

  @Override
  public void delete(String uri) throws IOException {
    if (!system(uri).delete(new Path(uri), true) && find(uri).isPresent()) {
      throw new IOException("could not delete " + uri);
    }
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    if (list(folder).isEmpty()) {
      system(folder).delete(new Path(folder), false);
    }
  }

  FileSystem system(String uri) throws IOException {
    if (LocalStore.holds(uri)) {
      var local = new PlainLocalFileSystem();
      local.initialize(local.getUri(), configuration);
      return local;
    }
    if (uri.matches("(?s)s3[an]?:.*")
        && getClass().getClassLoader().getResource(S3_SUPPORT) == null) {
      throw new IOException(
          "S3 support is not installed. Build it with 'mvn package -pl s3' and restart the server.");
    }
    try {
      if (own == null) {
        return new Path(uri).getFileSystem(configuration);
      }
      URI root = new Path(uri).toUri().resolve("/");
      if (!own.containsKey(root)) {
        // Outside any lock, so that a store which does not answer holds up no other.
        FileSystem made = FileSystem.newInstance(root, configuration);
        if (own.putIfAbsent(root, made) != null) {
          made.close();
        }
      }
      return Objects.requireNonNull(own.get(root));
    } catch (IllegalArgumentException e) {
      // Hadoop's way to report an unknown host.
      throw new IOException(e.getMessage(), e);
    }
  }

  void close() throws IOException {
    if (own != null) {
      for (FileSystem system : own.values()) {
        system.close();
      }
    }
  }

  private static Entry entry(String uri, FileStatus status) {
    return new Entry(
        uri,
        status.isDirectory() ? Type.FOLDER : Type.FILE,
        status.getLen(),
        status.getModificationTime());
  }
}
