package dev.skep.engine.loader;

import dev.skep.engine.loader.legacy.Renames;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.constant.ClassDesc;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads the classes of users' jars without loading them. */
public final class ClassFiles {
  private static final int VERSION_OFFSET = 6;

  /** A class file, and the release of Java that it needs. */
  public record Parsed(ClassModel model, int javaVersion) {}

  private final JarLoader loader;

  ClassFiles(JarLoader loader) {
    this.loader = loader;
  }

  /**
   * Empty unless the class would be loaded from the jars.
   *
   * @throws IllegalArgumentException if the file is damaged
   */
  public Optional<Parsed> read(String name) {
    URL url = loader.isOwn(name) ? loader.findResource(JarLoader.entryName(name)) : null;
    if (url == null) {
      return Optional.empty();
    }
    try (InputStream in = url.openStream()) {
      ByteBuffer bytes = ByteBuffer.wrap(in.readAllBytes());
      if (bytes.limit() < VERSION_OFFSET + Short.BYTES) {
        throw new IllegalArgumentException("it is cut short");
      }
      int major = bytes.getChar(VERSION_OFFSET);
      // The parser refuses a later Java's classes, whose names and supertypes it can well read.
      bytes.putShort(VERSION_OFFSET, (short) Math.min(major, ClassFile.latestMajorVersion()));
      return Optional.of(
          new Parsed(ClassFile.of().parse(bytes.array()), major - JarLoader.MAJOR_VERSION_OFFSET));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Its superclass and interfaces, with today's names for those of an old Hive. */
  public static List<String> supertypes(ClassModel model) {
    List<ClassEntry> types = new ArrayList<>(model.interfaces());
    model.superclass().ifPresent(types::add);
    return types.stream().map(type -> name(type.asSymbol())).toList();
  }

  /** The classes that this one needs and lacks, also by way of others in the jars. */
  public List<String> missing(String start) {
    Set<String> missing = new TreeSet<>();
    Set<String> seen = new HashSet<>(Set.of(start));
    for (Deque<String> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
      String name = next.pop();
      Optional<Parsed> own = read(name);
      if (own.isPresent()) {
        references(own.get().model()).stream().filter(seen::add).forEach(next::add);
      } else if (loader.getParent().getResource(JarLoader.entryName(name)) == null) {
        missing.add(name);
      }
    }
    return List.copyOf(missing);
  }

  private static List<String> references(ClassModel model) {
    List<ClassDesc> types = new ArrayList<>();
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof ClassEntry type) {
        types.add(type.asSymbol());
      }
    }
    model
        .methods()
        .forEach(
            method -> {
              types.add(method.methodTypeSymbol().returnType());
              types.addAll(method.methodTypeSymbol().parameterList());
            });
    model.fields().forEach(field -> types.add(field.fieldTypeSymbol()));
    return types.stream()
        .map(type -> ClassDesc.ofDescriptor(type.descriptorString().replace("[", "")))
        .filter(ClassDesc::isClassOrInterface)
        .map(ClassFiles::name)
        .toList();
  }

  private static String name(ClassDesc type) {
    String descriptor = type.descriptorString();
    return Renames.successor(descriptor.substring(1, descriptor.length() - 1)).replace('/', '.');
  }
}
