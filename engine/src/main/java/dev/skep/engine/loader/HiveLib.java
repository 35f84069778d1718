package dev.skep.engine.loader;

import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The libraries that Hive's class path gives functions, and that the engine does not use. They are
 * off the worker's class path, so none is opened until a function asks for what the engine lacks.
 */
public final class HiveLib extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** What users' jars find behind their own classes: the engine's, and then these. */
  public static final ClassLoader LOADER = new HiveLib();

  private HiveLib() {
    super("hive-lib", new URL[0], HiveLib.class.getClassLoader());
    try {
      for (Path jar : jars()) {
        addURL(jar.toUri().toURL());
      }
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** None on a Spark executor, which gets them with the engine's jars. */
  public static List<Path> jars() {
    String folder = System.getProperty("skep.engine.hiveLib");
    File[] jars = folder == null ? null : new File(folder).listFiles();
    return jars == null ? List.of() : Stream.of(jars).map(File::toPath).sorted().toList();
  }

  /** A function may close its class's loader, and this one serves every later statement. */
  @Override
  public void close() {}
}
