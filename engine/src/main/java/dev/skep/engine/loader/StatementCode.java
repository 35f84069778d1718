package dev.skep.engine.loader;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.cpp.SharedLibrary;
import dev.skep.engine.loader.python.Interpreters;
import dev.skep.engine.loader.python.StatementPython;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The classes and files of one statement. Safe on any thread. */
public final class StatementCode implements AutoCloseable {
  private static final String SESSION = "this connection";

  private final StatementContext context;
  private final Loaders loaders;
  private final StatementFolder folder;
  private final Interpreters interpreters;
  private final Map<Loaders.Key, JarLoader> used = new HashMap<>();
  private final Map<FunctionDefinition, Class<?>> classes = new HashMap<>();
  private final Map<String, SharedLibrary> libraries = new HashMap<>();
  private final Map<Request.Require, List<Resource>> required = new LinkedHashMap<>();
  private @Nullable ClassLoader sessionLoader;

  StatementCode(
      StatementContext context,
      Loaders loaders,
      StatementFolder folder,
      Interpreters interpreters) {
    this.interpreters = interpreters;
    this.context = context;
    this.loaders = loaders;
    this.folder = folder;
  }

  /**
   * Places the session's and the function's files, and loads its class. The class is not yet
   * initialized: that runs user code, and belongs inside the call boundary.
   */
  public synchronized Class<?> load(FunctionDefinition function) {
    Class<?> loaded = classes.get(function);
    if (loaded == null) {
      placeSessionFiles();
      loaded = loadWithOwnFiles(function);
      classes.put(function, loaded);
    }
    return loaded;
  }

  /**
   * As {@link #load}, for checking a function that is being created. Its files take the place of
   * any of the session's that have the same names.
   */
  public synchronized Class<?> loadForInspection(FunctionDefinition function) {
    placeSessions(
        file ->
            file.kind() != Resource.Kind.JAR
                && function.resources().stream().noneMatch(own -> own.name().equals(file.name())));
    return loadWithOwnFiles(function);
  }

  /**
   * Loads a library for this statement alone, so that none of its static state reaches another.
   * This runs user code, and belongs inside the call boundary.
   */
  public synchronized SharedLibrary library(Resource file) throws IOException {
    SharedLibrary library = libraries.get(file.sha256());
    if (library == null) {
      placeSessionFiles();
      Path copy = Path.of(context.ask(new Request.Localize(file.sha256())).orElseThrow());
      try {
        library = SharedLibrary.load(file.name(), copy);
      } finally {
        Files.delete(copy);
      }
      libraries.put(file.sha256(), library);
    }
    return library;
  }

  /** Interpreters for the statement or, on Spark, for one of its tasks, which owns them. */
  public StatementPython python(StatementContext owner) {
    return owner.own(new StatementPython(interpreters, owner));
  }

  public synchronized Message.Compiled compile(String java, List<Resource> resources) {
    try {
      return new JavaSource(java).compile(loader(context.session().id(), resources).paths());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The classes of these jars, for reading. */
  public synchronized ClassFiles classFiles(List<Resource> resources) {
    return new ClassFiles(loader(context.session().id(), resources));
  }

  /** A loader over the session's jars, newest first, for SerDes and {@code reflect}. */
  public synchronized ClassLoader sessionLoader() {
    if (sessionLoader == null) {
      placeSessionFiles();
      sessionLoader = loader(context.session().id(), context.session().resources().reversed());
    }
    return sessionLoader;
  }

  /** Fills the statement's folder for a script: the session's files, archives and jars. */
  public synchronized void placeFiles() {
    placeSessions(_ -> true);
  }

  /** Fetches what a function asks for in {@code getRequiredJars} and {@code getRequiredFiles}. */
  public synchronized void require(List<String> jars, List<String> files) {
    for (String file : files) {
      for (Resource resource : fetch(Resource.Kind.FILE, file)) {
        folder.place(resource, "getRequiredFiles", context.session().id());
      }
    }
    for (String jar : jars) {
      for (Resource resource : fetch(Resource.Kind.JAR, jar)) {
        used.forEach((key, loader) -> loaders.extend(key, resource, context));
      }
    }
  }

  /** What {@link #require} has fetched so far. */
  public synchronized Map<Request.Require, List<Resource>> required() {
    return new LinkedHashMap<>(required);
  }

  /** Empties the folder, and gives up any loader whose classes may have seen other files. */
  @Override
  public synchronized void close() {
    libraries.values().forEach(SharedLibrary::close);
    libraries.clear();
    for (Loaders.Key key : used.keySet()) {
      if (!key.files().equals(folder.files())) {
        loaders.spoil(key);
      }
    }
    try {
      folder.empty();
    } finally {
      loaders.trim();
    }
  }

  private List<Resource> fetch(Resource.Kind kind, String source) {
    var request = new Request.Require(kind, source);
    if (required.containsKey(request)) {
      return List.of();
    }
    List<Resource> fetched = List.of(context.ask(request).orElseThrow());
    required.put(request, fetched);
    return fetched;
  }

  private Class<?> loadWithOwnFiles(FunctionDefinition function) {
    String session = function.version() == 0 ? context.session().id() : null;
    for (Resource resource : function.resources()) {
      if (resource.kind() != Resource.Kind.JAR) {
        folder.place(resource, "function " + function.name(), session);
      }
    }
    return load(function, loader(session, function.resources()));
  }

  private void placeSessionFiles() {
    placeSessions(resource -> resource.kind() != Resource.Kind.JAR);
  }

  private void placeSessions(Predicate<Resource> which) {
    folder.use();
    context.session().resources().stream()
        .filter(which)
        .forEach(file -> folder.place(file, SESSION, context.session().id()));
  }

  private JarLoader loader(@Nullable String session, List<Resource> resources) {
    List<String> jars =
        resources.stream()
            .filter(r -> r.kind() == Resource.Kind.JAR)
            .map(Resource::sha256)
            .toList();
    return used.computeIfAbsent(
        new Loaders.Key(session, jars, folder.files()), key -> loaders.get(key, context));
  }

  private static Class<?> load(FunctionDefinition function, JarLoader loader) {
    try {
      return Class.forName(function.className(), false, loader);
    } catch (ClassNotFoundException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Class %s of function %s was not found. Check its name, and add its jar with ADD JAR or USING JAR."
              .formatted(function.className(), function.name()),
          e);
    } catch (LinkageError e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Cannot load class %s of function %s: %s"
              .formatted(function.className(), function.name(), LinkageErrors.explain(e)),
          e);
    }
  }
}
