package dev.skep.engine.loader;

import com.google.common.collect.Iterables;
import dev.skep.engine.loader.legacy.ClassIndex;
import dev.skep.engine.loader.legacy.Rewriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Loads a set of users' jars. They come first, so that a jar may bundle any library, except for the
 * APIs that it must share with the engine.
 */
final class JarLoader extends URLClassLoader {
  private static final List<String> SHARED_APIS =
      List.of(
          "org.apache.hadoop.",
          "org.apache.hive.",
          "org.slf4j.",
          "org.apache.log4j.",
          "org.apache.commons.logging.",
          "com.trifacta.trifactaudfs.TrifactaUDF",
          "dev.skep.sdk.",
          "dev.skep.engine.");
  private static final Set<String> JDK_PACKAGES =
      ModuleLayer.boot().modules().stream()
          .flatMap(module -> module.getPackages().stream())
          .collect(Collectors.toUnmodifiableSet());
  private static final String SERVICES = "META-INF/services/";

  /** A class file's major version less this is the Java release that it needs. */
  static final int MAJOR_VERSION_OFFSET = 44;

  static {
    registerAsParallelCapable();
  }

  private record Jar(JarFile file, URL url) {}

  private final List<Jar> jars = new CopyOnWriteArrayList<>();
  private final Path statementFolder;
  private final Rewriter rewriter;

  JarLoader(Path statementFolder, ClassIndex hostClasses) {
    super("user", new URL[0], HiveLib.LOADER);
    this.statementFolder = statementFolder;
    this.rewriter = new Rewriter(hostClasses, this::ownClassBytes);
  }

  void add(Path jar) throws IOException {
    URL url = jar.toUri().toURL();
    // Signatures are not checked: merged jars often keep stale ones.
    jars.add(new Jar(new JarFile(jar.toFile(), false, JarFile.OPEN_READ, Runtime.version()), url));
    addURL(url);
  }

  List<Path> paths() {
    return jars.stream().map(jar -> Path.of(jar.file().getName())).toList();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      return isOwn(name) ? findClass(name) : getParent().loadClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    Jar jar = holder(name);
    if (jar == null) {
      throw new ClassNotFoundException(name);
    }
    try {
      byte[] bytes = read(jar, name);
      checkVersion(name, bytes);
      definePackageOf(name, jar);
      bytes = TextCalls.redirect(rewriter.rewrite(bytes));
      return defineClass(
          name, bytes, 0, bytes.length, new CodeSource(jar.url(), (CodeSigner[]) null));
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL found = findResource(name);
    if (found == null) {
      found = getParent().getResource(name);
    }
    return found == null ? placedFile(name) : found;
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    List<URL> found = new ArrayList<>(Collections.list(findResources(name)));
    // The engine's providers implement the engine's copy of a service, not a bundled one.
    if (!name.startsWith(SERVICES) || !isOwn(name.substring(SERVICES.length()))) {
      found.addAll(Collections.list(getParent().getResources(name)));
    }
    return Collections.enumeration(found);
  }

  @Override
  public void close() throws IOException {
    super.close();
    for (Jar jar : jars) {
      jar.file().close();
    }
  }

  /**
   * Whether this loader defines the class. Users do put classes of their own in Hive's packages.
   */
  boolean isOwn(String name) {
    if (holder(name) == null || JDK_PACKAGES.contains(packageOf(name))) {
      return false;
    }
    return SHARED_APIS.stream().noneMatch(name::startsWith)
        || JarLoader.class.getClassLoader().getResource(entryName(name)) == null;
  }

  private byte @Nullable [] ownClassBytes(String internalName) {
    String name = internalName.replace('/', '.');
    Jar jar = holder(name);
    try {
      return jar != null && isOwn(name) ? read(jar, name) : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable Jar holder(String className) {
    String entry = entryName(className);
    return Iterables.find(jars, jar -> jar.file().getJarEntry(entry) != null, null);
  }

  /** A Hive task has its working directory on its class path, and functions rely on that. */
  private @Nullable URL placedFile(String name) {
    Path file = statementFolder.resolve(name).normalize();
    try {
      return file.startsWith(statementFolder) && Files.exists(file) ? file.toUri().toURL() : null;
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void definePackageOf(String className, Jar jar) throws IOException {
    String name = packageOf(className);
    Manifest manifest = jar.file().getManifest();
    synchronized (jars) {
      if (manifest != null && !name.isEmpty() && getDefinedPackage(name) == null) {
        definePackage(name, manifest, null);
      }
    }
  }

  private static byte[] read(Jar jar, String className) throws IOException {
    try (InputStream in = jar.file().getInputStream(jar.file().getJarEntry(entryName(className)))) {
      return in.readAllBytes();
    }
  }

  private static void checkVersion(String name, byte[] bytes) {
    ByteBuffer header = ByteBuffer.wrap(bytes);
    if (bytes.length < 8 || header.getInt(0) != 0xCAFEBABE) {
      throw new ClassFormatError(entryName(name) + " is not a class file");
    }
    int needed = header.getChar(6) - MAJOR_VERSION_OFFSET;
    int running = Runtime.version().feature();
    if (needed > running) {
      throw new UnsupportedClassVersionError(
          "%s was compiled for Java %d, and Skep runs on Java %d. Rebuild it with --release %d or lower."
              .formatted(name, needed, running, running));
    }
  }

  static String entryName(String className) {
    return className.replace('.', '/') + ".class";
  }

  private static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }
}
