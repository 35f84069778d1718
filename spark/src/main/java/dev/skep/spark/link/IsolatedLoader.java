package dev.skep.spark.link;

import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Keeps Spark's libraries and Hive's apart. It sees its own jars and the JDK, and shares only this
 * package with the other side.
 */
public final class IsolatedLoader extends URLClassLoader {
  private static final String SHARED = IsolatedLoader.class.getPackageName() + ".";

  static {
    registerAsParallelCapable();
  }

  public IsolatedLoader(String name, List<Path> classPath) {
    super(
        name,
        classPath.stream().map(IsolatedLoader::url).toArray(URL[]::new),
        getPlatformClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return name.startsWith(SHARED)
        ? IsolatedLoader.class.getClassLoader().loadClass(name)
        : super.loadClass(name, resolve);
  }

  /** Calls the only public constructor of one of its classes, as this thread's loader. */
  public Object create(String className, Object... arguments) {
    return call(
        this,
        () -> {
          try {
            return loadClass(className).getConstructors()[0].newInstance(arguments);
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(Objects.requireNonNullElse(e.getCause(), e));
          }
        });
  }

  /** Runs code of either side, whose libraries find their classes through the thread. */
  public static <T> T call(ClassLoader loader, Supplier<T> code) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return code.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static URL url(Path path) {
    try {
      return path.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
