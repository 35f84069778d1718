package dev.skep.storage;

import dev.skep.storage.PathPolicy.Use;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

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
    return store.open(policy.check(uri, Use.READ), offset);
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
}
