package dev.skep.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;

/** The server's own file system. */
public final class LocalStore implements FolderStore {
  private static final String SCHEME = "file:";

  public static boolean holds(String uri) {
    return uri.startsWith(SCHEME) || uri.startsWith("/");
  }

  public static String uri(Path path) {
    return SCHEME + path;
  }

  public static Path path(String uri) {
    if (uri.startsWith(SCHEME + "//")) {
      return Path.of(uri.substring(uri.indexOf('/', SCHEME.length() + 2)));
    }
    return Path.of(uri.startsWith(SCHEME) ? uri.substring(SCHEME.length()) : uri);
  }

  @Override
  public Optional<Entry> find(String uri) throws IOException {
    return find(uri, NOFOLLOW_LINKS);
  }

  @Override
  public Optional<Entry> follow(String uri) throws IOException {
    return find(uri, new LinkOption[0]);
  }

  @Override
  public InputStream open(String uri, long offset) throws IOException {
    return Channels.newInputStream(FileChannel.open(path(uri)).position(offset));
  }

  @Override
  public OutputStream create(String uri) throws IOException {
    return Files.newOutputStream(path(uri), StandardOpenOption.CREATE_NEW);
  }

  private static Optional<Entry> find(String uri, LinkOption... options) throws IOException {
    try {
      var attributes = Files.readAttributes(path(uri), BasicFileAttributes.class, options);
      Type type =
          attributes.isDirectory()
              ? Type.FOLDER
              : attributes.isRegularFile() ? Type.FILE : Type.OTHER;
      return Optional.of(
          new Entry(uri, type, attributes.size(), attributes.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (FileSystemException e) {
      // Nothing lies under a file.
      if (Files.isRegularFile(path(Uris.parent(uri)))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(path(folder))) {
      for (Path child : children) {
        find(uri(child)).ifPresent(entries::add);
      }
    } catch (NoSuchFileException _) {
      return List.of();
    }
    return entries;
  }

  @Override
  public FileStatus status(String uri) throws IOException {
    var file = Files.readAttributes(path(uri), PosixFileAttributes.class);
    return new FileStatus(
        file.size(),
        file.isDirectory(),
        1,
        0,
        file.lastModifiedTime().toMillis(),
        0,
        FsPermission.valueOf("-" + PosixFilePermissions.toString(file.permissions())),
        file.owner().getName(),
        file.group().getName(),
        Uris.hadoopPath(uri));
  }

  @Override
  public void setMode(String uri, short mode) throws IOException {
    Files.setAttribute(path(uri), "unix:mode", (int) mode);
  }

  @Override
  public void makeFolder(String uri) throws IOException {
    Files.createDirectories(path(uri));
  }

  @Override
  public void move(String from, String to) throws IOException {
    Files.move(path(from), path(to));
  }

  @Override
  public void sync(String uri) throws IOException {
    try (FileChannel channel = FileChannel.open(path(uri))) {
      channel.force(true);
    }
  }

  @Override
  public void delete(String uri) throws IOException {
    Folders.delete(path(uri));
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    try {
      if (Files.isDirectory(path(folder), NOFOLLOW_LINKS)) {
        Files.deleteIfExists(path(folder));
      }
    } catch (DirectoryNotEmptyException _) {
      // It is in use.
    }
  }
}
