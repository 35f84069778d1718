package dev.skep.protocol.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** Reads a zip, tar or gzipped tar file, and refuses one that would write outside its folder. */
public final class Archive {
  private static final int MOST_ENTRIES = 1_000_000;
  private static final int LONGEST_LINK = 4096;
  private static final int TAR_HEADER = 512;

  private enum Type {
    FILE,
    FOLDER,
    SYMBOLIC_LINK,
    HARD_LINK
  }

  private record Entry(Path path, Type type, String link, InputStream content) {}

  private interface Visitor {
    void visit(Entry entry) throws IOException;
  }

  private final Visitor visitor;
  private final Set<Path> links = new HashSet<>();
  private final Set<Path> files = new HashSet<>();
  private final Set<Path> taken = new HashSet<>();
  private int entries;

  private Archive(Visitor visitor) {
    this.visitor = visitor;
  }

  /** Reads the whole archive as {@link #unpack} would, but writes nothing. */
  public static void check(Path file, long mostBytes) throws IOException {
    long[] total = {0};
    Visitor count =
        entry -> {
          total[0] +=
              BoundedInputStream.builder()
                  .setInputStream(entry.content())
                  .setMaxCount(mostBytes - total[0] + 1)
                  .get()
                  .transferTo(OutputStream.nullOutputStream());
          if (total[0] > mostBytes) {
            throw new IOException("it unpacks to more than the limit of " + mostBytes + " bytes");
          }
        };
    new Archive(count).read(file);
  }

  /** Creates {@code folder} with the archive's content. */
  public static void unpack(Path file, Path folder) throws IOException {
    Files.createDirectory(folder);
    new Archive(entry -> write(entry, folder)).read(file);
  }

  private static void write(Entry entry, Path folder) throws IOException {
    Path target = folder.resolve(entry.path());
    Files.createDirectories(target.getParent());
    switch (entry.type()) {
      case FOLDER -> Files.createDirectories(target);
      case FILE -> Files.copy(entry.content(), target, StandardCopyOption.REPLACE_EXISTING);
      case SYMBOLIC_LINK -> Files.createSymbolicLink(target, Path.of(entry.link()));
      case HARD_LINK -> Files.createLink(target, folder.resolve(entry.link()));
    }
  }

  private void read(Path file) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      byte[] head = peek(in);
      if (ZipArchiveInputStream.matches(head, head.length)) {
        readZip(file);
      } else if (GzipCompressorInputStream.matches(head, head.length)) {
        try (InputStream tar = new BufferedInputStream(new GZIPInputStream(in))) {
          readTar(tar);
          // Only its last bytes show whether a gzip stream is whole.
          tar.transferTo(OutputStream.nullOutputStream());
        }
      } else {
        readTar(in);
      }
    } catch (InvalidPathException e) {
      throw new IOException("an entry has an invalid name: " + e.getMessage(), e);
    }
  }

  private void readZip(Path file) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        try (InputStream content = zip.getInputStream(entry)) {
          if (entry.isUnixSymlink()) {
            String link = new String(content.readNBytes(LONGEST_LINK), UTF_8);
            accept(entry.getName(), Type.SYMBOLIC_LINK, link, content);
          } else {
            accept(entry.getName(), entry.isDirectory() ? Type.FOLDER : Type.FILE, "", content);
          }
        }
      }
    }
  }

  private void readTar(InputStream in) throws IOException {
    byte[] head = peek(in);
    if (!TarArchiveInputStream.matches(head, head.length)) {
      throw new IOException("it is not a zip, jar, tar or tar.gz archive");
    }
    TarArchiveInputStream tar = new TarArchiveInputStream(in, UTF_8.name());
    for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
      accept(entry.getName(), typeOf(entry), entry.getLinkName(), tar);
    }
  }

  private void accept(String name, Type type, String link, InputStream content) throws IOException {
    if (++entries > MOST_ENTRIES) {
      throw new IOException("it has more than " + MOST_ENTRIES + " entries");
    }
    Path path = Path.of(name).normalize();
    if (escapes(path)
        || (type == Type.SYMBOLIC_LINK && taken.contains(path))
        || linkEscapes(path, type, link)) {
      throw new IOException("its entry " + name + " escapes the archive's folder");
    }
    for (Path step = path; step != null && taken.add(step); ) {
      step = step.getParent();
    }
    switch (type) {
      case SYMBOLIC_LINK -> links.add(path);
      case FILE, HARD_LINK -> files.add(path);
      case FOLDER -> {}
    }
    visitor.visit(new Entry(path, type, link, content));
  }

  /** Nothing may be written above the folder, or at or through a link. */
  private boolean escapes(Path path) {
    for (Path step = path; step != null; step = step.getParent()) {
      if (links.contains(step)) {
        return true;
      }
    }
    return path.isAbsolute() || path.startsWith("..");
  }

  /** A symbolic link may be absolute, as that of a Python environment to its interpreter is. */
  private boolean linkEscapes(Path path, Type type, String link) {
    return switch (type) {
      case SYMBOLIC_LINK -> path.resolveSibling(link).normalize().startsWith("..");
      case HARD_LINK -> link.contains("../") || !files.contains(Path.of(link).normalize());
      case FILE, FOLDER -> false;
    };
  }

  private static Type typeOf(TarArchiveEntry entry) {
    if (entry.isSymbolicLink()) {
      return Type.SYMBOLIC_LINK;
    }
    if (entry.isLink()) {
      return Type.HARD_LINK;
    }
    return entry.isDirectory() ? Type.FOLDER : Type.FILE;
  }

  private static byte[] peek(InputStream in) throws IOException {
    in.mark(TAR_HEADER);
    byte[] head = in.readNBytes(TAR_HEADER);
    in.reset();
    return head;
  }
}
