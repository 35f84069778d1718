package dev.skep.server.resource;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A private copy of some bytes, with their SHA-256. */
record Copy(Path file, String sha256, long size) {
  private static final int BUFFER = 64 * 1024;

  /**
   * Reads to the end, into a new file in {@code folder}. The folder's owner removes what is left.
   *
   * @param progress runs after each read, and may throw to stop the copy
   */
  static Copy of(InputStream in, Path folder, long mostBytes, Runnable progress)
      throws IOException {
    Path file = folder.resolve(UUID.randomUUID().toString());
    Hasher hasher = Hashing.sha256().newHasher();
    byte[] buffer = new byte[BUFFER];
    long size = 0;
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int count; (count = in.read(buffer)) >= 0; ) {
        size += count;
        checkSize(size, mostBytes);
        hasher.putBytes(buffer, 0, count);
        out.write(buffer, 0, count);
        progress.run();
      }
    }
    return new Copy(file, hasher.hash().toString(), size);
  }

  static void checkSize(long size, long mostBytes) {
    if (size > mostBytes) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "it is larger than the limit of %d bytes (setting %s)"
              .formatted(mostBytes, ResourceSettings.MAX_SIZE.name()));
    }
  }

  /** A stream's own end proves nothing: a connection that is cut ends too. */
  Copy expect(long announcedSize) throws IOException {
    if (announcedSize >= 0 && size != announcedSize) {
      throw new IOException(
          "the download was cut off after %d of %d bytes".formatted(size, announcedSize));
    }
    return this;
  }
}
