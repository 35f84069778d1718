package dev.skep.server.resource;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.skep.storage.FolderStore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Makes one file of a folder that ADD FILE names, such as a script's package. */
final class FolderPacker {
  private FolderPacker() {}

  /** Equal folders give equal bytes. Links are kept as links. */
  static void pack(FolderStore store, Path folder, Path target, long mostBytes, Runnable progress)
      throws IOException {
    try (Stream<Path> paths = Files.walk(folder);
        var tar =
            new TarArchiveOutputStream(
                new BufferedOutputStream(Files.newOutputStream(target)), "UTF-8")) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
      for (Path path : paths.sorted().toList()) {
        TarArchiveEntry entry = entry(path, "./" + folder.relativize(path));
        Copy.checkSize(tar.getBytesWritten() + entry.getSize(), mostBytes);
        tar.putArchiveEntry(entry);
        if (entry.getSize() > 0) {
          try (InputStream in = store.open(path.toString(), 0)) {
            in.transferTo(tar);
          }
        }
        tar.closeArchiveEntry();
        progress.run();
      }
    }
  }

  private static TarArchiveEntry entry(Path path, String name) throws IOException {
    TarArchiveEntry entry;
    if (Files.isSymbolicLink(path)) {
      entry = new TarArchiveEntry(name, TarConstants.LF_SYMLINK);
      entry.setLinkName(Files.readSymbolicLink(path).toString());
    } else if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      entry = new TarArchiveEntry(name + "/");
    } else {
      entry = new TarArchiveEntry(name);
      entry.setSize(Files.size(path));
    }
    entry.setModTime(0);
    return entry;
  }
}
