package dev.skep.storage;

import dev.skep.storage.PathPolicy.Use;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/**
 * A file system as a statement may use it: each call is checked, and hidden paths are not listed.
 */
record GuardedStore(FolderStore store, PathPolicy policy) implements FolderStore {
  @Override
  public Optional<Entry> find(String uri) throws IOException {
    return store.find(policy.check(uri, Use.READ));
  }

  @Override
  public Optional<Entry> follow(String uri) throws IOException {
    return store.follow(policy.check(uri, Use.READ));
  }

  @Override
  public InputStream open(String uri, long offset) throws IOException {
    return pinned(uri, Use.READ, file -> store.open(file, offset));
  }

  @Override
  public OutputStream create(String uri) throws IOException {
    return store.create(policy.check(uri, Use.WRITE));
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    if (policy.allows(folder, Use.READ_ALL)) {
      return store.list(folder);
    }
    // A link is checked when it is followed.
    return store.list(policy.check(folder, Use.READ)).stream()
        .filter(entry -> entry.type() == Type.OTHER || policy.allows(entry.uri(), Use.READ))
        .toList();
  }

  @Override
  public FileStatus status(String uri) throws IOException {
    return store.status(policy.check(uri, Use.READ));
  }

  @Override
  public void setMode(String uri, short mode) throws IOException {
    pinned(
        uri,
        Use.OVERWRITE,
        file -> {
          store.setMode(file, mode);
          return file;
        });
  }

  @Override
  public void makeFolder(String uri) throws IOException {
    store.makeFolder(policy.check(uri, Use.WRITE));
  }

  @Override
  public void move(String from, String to) throws IOException {
    store.move(policy.check(from, Use.OVERWRITE), policy.check(to, Use.OVERWRITE));
  }

  @Override
  public void sync(String uri) throws IOException {
    store.sync(policy.check(uri, Use.READ));
  }

  @Override
  public void delete(String uri) throws IOException {
    store.delete(policy.check(uri, Use.OVERWRITE));
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    store.deleteIfEmpty(policy.check(folder, Use.OVERWRITE));
  }

  private interface Call<T> {
    T on(String uri) throws IOException;
  }

  /** For calls that follow links: makes sure that the file which is used is the one checked. */
  private <T> T pinned(String uri, Use use, Call<T> call) throws IOException {
    String checked = policy.check(uri, use);
    if (!LocalStore.holds(checked) || !System.getProperty("os.name").equals("Linux")) {
      return call.on(checked);
    }
    try (var file = new PinnedFile(LocalStore.path(checked))) {
      if (!Files.isRegularFile(file.handle()) && !Files.isDirectory(file.handle())) {
        throw new IOException(Uris.shown(checked) + " is not a regular file");
      }
      policy.check(file.real().toString(), use);
      return call.on(file.handle().toString());
    } catch (AccessDeniedException _) {
      throw new AccessDeniedException(Uris.shown(checked));
    }
  }
}
