package dev.skep.engine.loader.legacy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The supertypes and methods of classes, read from their bytes so that none has to be loaded. */
public final class ClassIndex {
  /** Gives a class file by its internal name, or null. */
  public interface Source {
    byte @Nullable [] read(String internalName);
  }

  record Method(String name, MethodTypeDesc type, boolean isStatic) {}

  /** A class; {@code host} tells the engine's and the JDK's from a user's. */
  record Type(
      String name,
      boolean host,
      boolean isInterface,
      List<String> supertypes,
      List<Method> methods) {
    boolean declares(String method, MethodTypeDesc type) {
      return methods.stream().anyMatch(own -> own.name().equals(method) && own.type().equals(type));
    }
  }

  private final Source source;
  private final @Nullable ClassIndex host;
  private final Map<String, Optional<Type>> types = new ConcurrentHashMap<>();

  private ClassIndex(Source source, @Nullable ClassIndex host) {
    this.source = source;
    this.host = host;
  }

  /** The classes of the engine and the JDK. */
  public static ClassIndex ofHost() {
    return new ClassIndex(ClassIndex::readHost, null);
  }

  /** These classes behind those of a user's jars. */
  ClassIndex plus(Source jars) {
    return new ClassIndex(jars, this);
  }

  Optional<Type> find(String name) {
    return types.computeIfAbsent(name, this::read);
  }

  /** The class and those of its supertypes that exist, nearest first. */
  List<Type> lineage(String name) {
    Map<String, Type> found = new LinkedHashMap<>();
    collect(name, found);
    return List.copyOf(found.values());
  }

  boolean isSubtype(String name, String supertype) {
    return lineage(name).stream().anyMatch(type -> type.name().equals(supertype));
  }

  private void collect(String name, Map<String, Type> found) {
    Optional<Type> type = find(name);
    if (type.isPresent() && found.putIfAbsent(name, type.get()) == null) {
      type.get().supertypes().forEach(supertype -> collect(supertype, found));
    }
  }

  private Optional<Type> read(String name) {
    byte[] bytes = source.read(name);
    if (bytes == null) {
      return host == null ? Optional.empty() : host.find(name);
    }
    ClassModel model = ClassFile.of().parse(bytes);
    List<String> supertypes = new ArrayList<>();
    model.superclass().map(ClassEntry::asInternalName).ifPresent(supertypes::add);
    model.interfaces().forEach(entry -> supertypes.add(entry.asInternalName()));
    List<Method> methods =
        model.methods().stream()
            .map(
                method ->
                    new Method(
                        method.methodName().stringValue(),
                        method.methodTypeSymbol(),
                        method.flags().has(AccessFlag.STATIC)))
            .toList();
    boolean isInterface = model.flags().has(AccessFlag.INTERFACE);
    return Optional.of(new Type(name, host == null, isInterface, supertypes, methods));
  }

  private static byte @Nullable [] readHost(String name) {
    try (InputStream in = ClassIndex.class.getClassLoader().getResourceAsStream(name + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
