package dev.skep.engine.loader;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.loader.legacy.ClassIndex;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The worker's open class loaders, and the copies of the jars that they read. */
final class Loaders implements AutoCloseable {
  private static final int MOST_KEPT = 64;

  /**
   * What statements must have in common to share a loader, and with it static state.
   *
   * @param session null for a permanent function's loader
   * @param jars by SHA-256, in the order of search
   * @param files the SHA-256 of each file in the statement's folder, by name
   */
  record Key(@Nullable String session, List<String> jars, Map<String, String> files) {}

  private record Open(JarLoader loader, List<String> jars) {}

  private final Path folder;
  private final ClassIndex hostClasses = ClassIndex.ofHost();

  /** The least recently used comes first. */
  private final LinkedHashMap<Key, Open> open = new LinkedHashMap<>(16, 0.75f, true);

  private final Set<Key> spoiled = new HashSet<>();
  private final Multiset<String> readers = HashMultiset.create();
  private int closed;

  Loaders(Path folder) {
    this.folder = folder;
    // The JDK would otherwise keep a jar open for good after getResource(...).openStream().
    URLConnection.setDefaultUseCaches("jar", false);
  }

  synchronized JarLoader get(Key key, StatementContext context) {
    Open found = open.get(key);
    if (found == null) {
      found = new Open(new JarLoader(context.folder(), hostClasses), new ArrayList<>());
      open.put(key, found);
    }
    // Also completes a loader that a cancelled statement left without all of its jars.
    for (int i = found.jars().size(); i < key.jars().size(); i++) {
      add(found, key.jars().get(i), context);
    }
    return found.loader();
  }

  /** Adds a jar to a loader in use, which then serves no later statement. */
  synchronized void extend(Key key, Resource jar, StatementContext context) {
    Open found = Objects.requireNonNull(open.get(key));
    if (!found.jars().contains(jar.sha256())) {
      spoil(key);
      add(found, jar.sha256(), context);
    }
  }

  /** Has the next {@link #trim} close this loader. */
  synchronized void spoil(Key key) {
    spoiled.add(key);
  }

  /** Between statements: closes the spoiled loaders, and the oldest if there are too many. */
  synchronized void trim() {
    spoiled.forEach(this::close);
    spoiled.clear();
    while (open.size() > MOST_KEPT) {
      close(open.firstEntry().getKey());
    }
  }

  synchronized void release(String session) {
    closeAll(key -> session.equals(key.session()));
  }

  synchronized int closed() {
    return closed;
  }

  @Override
  public synchronized void close() {
    closeAll(key -> true);
  }

  private void add(Open target, String sha256, StatementContext context) {
    try {
      if (!readers.contains(sha256)) {
        Path copy = Path.of(context.ask(new Request.Localize(sha256)).orElseThrow());
        Files.createDirectories(folder);
        Files.move(copy, path(sha256), StandardCopyOption.REPLACE_EXISTING);
      }
      target.loader().add(path(sha256));
      readers.add(sha256);
      target.jars().add(sha256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void closeAll(Predicate<Key> which) {
    open.keySet().stream().filter(which).toList().forEach(this::close);
  }

  private void close(Key key) {
    Open gone = open.remove(key);
    if (gone == null) {
      return;
    }
    closed++;
    HiveCaches.forget(gone.loader());
    try {
      gone.loader().close();
      for (String sha256 : gone.jars()) {
        if (readers.remove(sha256, 1) == 1) {
          Files.deleteIfExists(path(sha256));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path path(String sha256) {
    return folder.resolve(sha256 + ".jar");
  }
}
