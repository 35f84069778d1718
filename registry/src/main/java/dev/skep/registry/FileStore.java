package dev.skep.registry;

import com.google.common.base.Suppliers;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/**
 * Immutable files, named by their SHA-256. Only the catalog's one writer adds or removes any, so
 * servers can share a store. Each catalog has its own folder in it, so pointing a server at another
 * catalog never collects the first one's files.
 */
final class FileStore {
  private final Path root;
  private final Supplier<String> folderName;

  FileStore(Path root, Catalog catalog) {
    this.root = root;
    this.folderName =
        Suppliers.memoize(
            () ->
                catalog
                    .read(FileStore::folderName)
                    .orElseGet(() -> catalog.write(FileStore::name)));
  }

  /** The folder's name is in the catalog, so the first call must be outside any transaction. */
  Path folder() {
    return root.resolve(folderName.get());
  }

  /** Copies a file in, durably, unless it is there. */
  void put(String sha256, Path content) {
    Path folder = folder();
    if (Files.exists(folder.resolve(sha256))) {
      return;
    }
    Path partial = folder.resolve(sha256 + ".part");
    try {
      Files.createDirectories(folder);
      try {
        Files.copy(content, partial, StandardCopyOption.REPLACE_EXISTING);
        force(partial);
        Files.move(partial, folder.resolve(sha256), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
      force(folder);
      force(root);
    } catch (IOException e) {
      throw failure("write to", e);
    }
  }

  /** The file stays readable through the channel even if it is collected meanwhile. */
  FileChannel open(String sha256) throws IOException {
    return FileChannel.open(folder().resolve(sha256));
  }

  /** Deletes all other files, half-written ones too. */
  void retain(Set<String> needed) {
    if (!Files.isDirectory(folder())) {
      return;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder())) {
      for (Path file : files) {
        if (!needed.contains(file.getFileName().toString())) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw failure("clean", e);
    }
  }

  static Optional<String> folderName(Handle handle) {
    return handle.select("SELECT name FROM store_folder").mapTo(String.class).findOne();
  }

  private static String name(Handle handle) {
    if (folderName(handle).isEmpty()) {
      handle.execute("INSERT INTO store_folder VALUES (?)", UUID.randomUUID().toString());
    }
    return folderName(handle).orElseThrow();
  }

  private static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  private static SkepException failure(String action, IOException cause) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "Cannot " + action + " the file store: " + cause.getMessage(),
        cause);
  }
}
