package dev.skep.engine.loader.python;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.skep.engine.context.StatementContext;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Resource;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A worker's interpreters. Each serves one set of files, in a folder that holds only those, so that
 * two functions may have different modules of one name.
 */
public final class Interpreters implements AutoCloseable {
  /** One for each thread that runs queries. */
  static final int MOST_IN_USE =
      Integer.getInteger("skep.engine.threads", Runtime.getRuntime().availableProcessors());

  private static final int MOST_IDLE = 2 * MOST_IN_USE + 2;

  /** Makes a file, or an unpacked archive, of a resource. */
  public interface Copier {
    void copy(Resource resource, Path target, StatementContext context) throws IOException;
  }

  /**
   * @param session null unless the files go when that session ends
   */
  record FileSet(@Nullable String session, List<Resource> files) {}

  record Held(FileSet key, Interpreter interpreter) {}

  private final Path root;
  private final Copier copier;
  private final Map<FileSet, Path> folders = new HashMap<>();
  private final Multiset<FileSet> running = HashMultiset.create();

  /** The most recently used comes first. */
  private final Deque<Held> idle = new ArrayDeque<>();

  public Interpreters(Path root, Copier copier) {
    this.root = root;
    this.copier = copier;
  }

  /** The processes that may outlive a statement. */
  public synchronized Set<Long> pids() {
    return idle.stream().map(held -> held.interpreter().pid()).collect(Collectors.toSet());
  }

  public void release(String session) {
    discardIdle(held -> session.equals(held.key().session()));
  }

  @Override
  public void close() {
    discardIdle(_ -> true);
  }

  synchronized Held borrow(FileSet key, StatementContext context) {
    discardIdle(held -> !held.interpreter().isAlive());
    for (Held held : idle) {
      if (held.key().equals(key)) {
        idle.remove(held);
        return held;
      }
    }
    running.add(key);
    try {
      Path folder = folder(key, context);
      List<Path> archives =
          key.files().stream()
              .filter(file -> file.kind() == Resource.Kind.ARCHIVE)
              .map(file -> folder.resolve(file.name()))
              .toList();
      return new Held(key, new Interpreter(folder, archives));
    } catch (IOException | RuntimeException e) {
      leave(key);
      throw SkepException.from(e);
    }
  }

  synchronized void giveBack(Held held) {
    idle.addFirst(held);
    if (idle.size() > MOST_IDLE) {
      discard(idle.removeLast());
    }
  }

  synchronized void discard(Held held) {
    held.interpreter().close();
    leave(held.key());
  }

  private synchronized void discardIdle(Predicate<Held> which) {
    for (Held held : idle.stream().filter(which).toList()) {
      idle.remove(held);
      discard(held);
    }
  }

  private Path folder(FileSet key, StatementContext context) throws IOException {
    Path folder = folders.get(key);
    if (folder == null) {
      folder = Files.createTempDirectory(Files.createDirectories(root), null).toAbsolutePath();
      folders.put(key, folder);
      for (Resource file : key.files()) {
        copier.copy(file, folder.resolve(file.name()), context);
      }
    }
    return folder;
  }

  private void leave(FileSet key) {
    if (running.remove(key, 1) == 1 && folders.containsKey(key)) {
      try {
        Folders.delete(Objects.requireNonNull(folders.remove(key)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
