package dev.skep.server.backup;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/** Copies that survive a power cut. */
public final class Disk {
  private Disk() {}

  public static String sha256(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }

  /** The target appears whole or not at all. Its name is on disk after {@link #forceFolders}. */
  public static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to.getParent());
    // Tables do not read a file whose name begins with a dot.
    Path partial = to.resolveSibling(".skep-copy");
    try {
      Files.copy(from, partial, StandardCopyOption.REPLACE_EXISTING);
      force(partial);
      Files.move(partial, to, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** For the owner alone, so that each file stays so when it is copied or moved out. */
  public static void makePrivate(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        Files.setPosixFilePermissions(
            path,
            PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
      }
    }
  }

  public static void forceFolders(Path root) throws IOException {
    if (Files.isDirectory(root)) {
      try (Stream<Path> paths = Files.walk(root)) {
        for (Path folder : paths.filter(Files::isDirectory).toList()) {
          force(folder);
        }
      }
    }
  }

  public static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
