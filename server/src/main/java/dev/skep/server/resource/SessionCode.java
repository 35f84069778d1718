package dev.skep.server.resource;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.server.config.Home;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Session;
import dev.skep.storage.Folders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.zip.ZipFile;

/** A session's resources and temporary functions, and the folder that holds their files. */
public final class SessionCode implements AutoCloseable {
  /** The name and the source of the jar of a function whose Java stood in its statement. */
  public static final String COMPILED = "(compiled).jar";

  private final Session session;
  private final Path folder;
  private final Map<String, TemporaryFunction> functions = new HashMap<>();
  private final Map<String, FunctionInfo> descriptions = new HashMap<>();

  /** Newest last. */
  private List<Added> added = List.of();

  private boolean closed;

  private SessionCode(Session session, Path folder) {
    this.session = session;
    this.folder = folder;
  }

  public static SessionCode of(Session session, Home home) {
    return session.state(
        SessionCode.class, () -> new SessionCode(session, home.sessions().resolve(session.id())));
  }

  /** Newest first. */
  public synchronized List<Resource> jars() {
    return resources().reversed().stream().filter(r -> r.kind() == Resource.Kind.JAR).toList();
  }

  /** Where the session holds a file that it fetched. */
  public Path file(String sha256) {
    return folder.resolve(sha256);
  }

  /** The first of these jars that holds the class. */
  public Optional<Resource> holder(String className, List<Resource> resources) {
    String entry = className.replace('.', '/') + ".class";
    return resources.stream()
        .filter(r -> r.kind() == Resource.Kind.JAR && holds(r, entry))
        .findFirst();
  }

  public synchronized Optional<FunctionDefinition> function(String name) {
    return Optional.ofNullable(functions.get(name)).map(function -> function.definition(jars()));
  }

  public synchronized Optional<TemporaryFunction> temporary(String name) {
    return Optional.ofNullable(functions.get(name));
  }

  /** What was added or uploaded under this bare file name. */
  public synchronized Optional<Resource> resource(Resource.Kind kind, String name) {
    return resources().stream().filter(r -> r.kind() == kind && r.name().equals(name)).findFirst();
  }

  /** The temporary functions, as they were when created. */
  public synchronized List<FunctionInfo> functions() {
    return List.copyOf(descriptions.values());
  }

  public synchronized void define(TemporaryFunction function, FunctionInfo info) {
    define(Map.of(function, info));
  }

  /** No statement sees some of them without the others. */
  public synchronized void define(Map<TemporaryFunction, FunctionInfo> defined) {
    defined.forEach(
        (function, info) -> {
          functions.put(function.name(), function);
          descriptions.put(function.name(), info);
        });
    publish();
  }

  /** Tells whether there was such a function. */
  public synchronized boolean drop(String name) {
    descriptions.remove(name);
    boolean existed = functions.remove(name) != null;
    publish();
    return existed;
  }

  /** Deletes the files that nothing refers to, unless another statement may still need them. */
  public synchronized void sweep(Invocation current) {
    if (!Files.isDirectory(folder) || !current.runsAlone()) {
      return;
    }
    Set<String> needed = new HashSet<>();
    resources().forEach(resource -> needed.add(resource.sha256()));
    functions.values().forEach(f -> f.own().forEach(resource -> needed.add(resource.sha256())));
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (!needed.contains(file.getFileName().toString())) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    Folders.delete(folder);
  }

  /** Holds a jar that a worker has compiled. */
  public synchronized Resource keepCompiled(byte[] jar) {
    try {
      Copy copy =
          Copy.of(
              new ByteArrayInputStream(jar), Files.createDirectories(folder), jar.length, () -> {});
      keep(copy);
      return new Resource(Resource.Kind.JAR, COMPILED, copy.sha256(), COMPILED);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void keep(Copy copy) throws IOException {
    if (closed) {
      throw new IOException("the connection was closed");
    }
    Files.createDirectories(folder);
    Files.move(copy.file(), file(copy.sha256()), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Adds all or nothing. Each takes the place of what its source gave before. */
  synchronized void add(List<Added> additions) {
    List<Added> next = new ArrayList<>(added);
    for (Added addition : additions) {
      next.removeIf(old -> old.kind() == addition.kind() && old.source().equals(addition.source()));
      next.forEach(other -> refuseClash(addition, other));
      next.add(addition);
    }
    added = next;
    for (Added addition : additions) {
      addition.resources().forEach(r -> functions.replaceAll((_, f) -> f.following(r)));
    }
    publish();
  }

  synchronized void delete(Predicate<Added> which) {
    added = added.stream().filter(which.negate()).toList();
    publish();
  }

  synchronized List<Added> added() {
    return added;
  }

  private List<Resource> resources() {
    List<Resource> newestFirst =
        added.reversed().stream().flatMap(one -> one.resources().stream()).distinct().toList();
    return newestFirst.reversed();
  }

  private void publish() {
    List<Resource> jars = jars();
    Map<String, FunctionDefinition> definitions = new HashMap<>();
    functions.forEach((name, function) -> definitions.put(name, function.definition(jars)));
    session.publishCode(resources(), definitions);
  }

  private boolean holds(Resource jar, String entry) {
    try (ZipFile zip = new ZipFile(file(jar.sha256()).toFile())) {
      return zip.getEntry(entry) != null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void refuseClash(Added addition, Added other) {
    for (Resource resource : addition.resources()) {
      for (Resource held : other.resources()) {
        // Two published jars may well share a dependency.
        boolean same =
            held.source().equals(resource.source()) && held.sha256().equals(resource.sha256());
        if (held.name().equals(resource.name()) && !same) {
          throw new SkepException(
              ErrorCode.INVALID_OPERATION,
              "Cannot add %s: this connection already has a file named %s, from %s. Remove that first with DELETE %s %s"
                  .formatted(
                      resource.source(), held.name(), held.source(), other.kind(), other.source()));
        }
      }
    }
  }
}
