package dev.skep.engine.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.skep.engine.context.StatementContext;
import dev.skep.protocol.function.Archive;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps files and unpacked archives between statements, so that placing one again is a rename. A
 * copy that a statement changed is not kept.
 */
final class Shelf {
  private static final int MOST_KEPT = 256;

  /** Placed files are dated well in the past, so that even an immediate write shows. */
  private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000_000_000L);

  /** A file or folder as it was made, under the name that it has on the shelf. */
  record Copy(String name, @Nullable String session, HashCode fingerprint) {}

  private final Path folder;
  private final LinkedHashMap<String, Copy> kept = new LinkedHashMap<>();

  Shelf(Path folder) {
    this.folder = folder;
  }

  /** Moves a copy of the resource to {@code target}, making one if none is kept. */
  synchronized Copy take(
      Resource resource, @Nullable String session, Path target, StatementContext context)
      throws IOException {
    String name = resource.sha256() + "." + resource.kind();
    Copy copy = kept.get(name);
    if (copy != null) {
      Files.move(folder.resolve(name), target);
      kept.remove(name);
      return new Copy(name, session, copy.fingerprint());
    }
    Path file = Path.of(context.ask(new Request.Localize(resource.sha256())).orElseThrow());
    try {
      if (resource.kind() == Resource.Kind.ARCHIVE) {
        Archive.unpack(file, target);
      } else {
        Files.move(file, target);
      }
    } finally {
      Files.deleteIfExists(file);
    }
    for (Path path : walk(target)) {
      if (!Files.isSymbolicLink(path)) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        Files.setLastModifiedTime(path, LONG_AGO);
      }
    }
    return new Copy(name, session, fingerprint(target));
  }

  /** Takes the copy back from {@code place} if it is as it was. Otherwise leaves it there. */
  synchronized void putBack(Copy copy, Path place) {
    try {
      if (!kept.containsKey(copy.name()) && fingerprint(place).equals(copy.fingerprint())) {
        Files.move(place, Files.createDirectories(folder).resolve(copy.name()));
        kept.put(copy.name(), copy);
      }
    } catch (IOException | UncheckedIOException _) {
      // The statement removed or locked it. The next one gets a new copy.
    }
  }

  synchronized void trim() {
    while (kept.size() > MOST_KEPT) {
      delete(kept.firstEntry().getValue());
    }
  }

  synchronized void release(String session) {
    kept.values().stream().filter(c -> session.equals(c.session())).toList().forEach(this::delete);
  }

  private void delete(Copy copy) {
    kept.remove(copy.name());
    try {
      Folders.delete(folder.resolve(copy.name()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static HashCode fingerprint(Path root) throws IOException {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (Path path : walk(root)) {
      var attributes = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
      hasher.putString(root.relativize(path).toString(), UTF_8);
      hasher.putString(PosixFilePermissions.toString(attributes.permissions()), UTF_8);
      if (!attributes.isDirectory()) {
        hasher.putLong(attributes.size()).putLong(attributes.lastModifiedTime().toMillis());
      }
    }
    return hasher.hash();
  }

  private static List<Path> walk(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.sorted().toList();
    }
  }
}
