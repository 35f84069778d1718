package dev.skep.server.table;

import dev.skep.server.resource.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** HDFS, S3 and whatever else Hadoop reaches. */
final class HadoopStore implements FolderStore {
  private final FileSystems systems;

  HadoopStore(FileSystems systems) {
    this.systems = systems;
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
  public void makeFolder(String uri) throws IOException {
    if (!system(uri).mkdirs(new Path(uri))) {
      throw new IOException("could not create " + uri);
    }
  }

  @Override
  public void move(String from, String to) throws IOException {
    if (LocalStore.holds(from)) {
      // A worker's stage, which goes with its statement.
      try (OutputStream out = system(to).create(new Path(to), false)) {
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

  private FileSystem system(String uri) throws IOException {
    try {
      return systems.get(new Path(uri));
    } catch (IllegalArgumentException e) {
      // Hadoop's way to report an unknown host.
      throw new IOException(e.getMessage(), e);
    }
  }

  private static Entry entry(String uri, FileStatus status) {
    return new Entry(
        uri, status.isDirectory() ? Type.FOLDER : Type.FILE, status.getModificationTime());
  }
}
