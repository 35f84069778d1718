package dev.skep.engine.ddl;

import com.google.common.io.ByteStreams;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Compression;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.storage.FolderStore.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * Copies a file to a stage, byte for byte. Text that goes into a folder loses its trailing empty
 * lines, because there they would be rows.
 */
public record LoadCopier(
    StatementContext context,
    FileSystems files,
    TableFormat format,
    String stage,
    boolean toFolder) {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final int NAME_CHARACTERS = 80;

  /** Fails if the file is no longer the one that was found, since the copy may then be partial. */
  public TableFile copy(Entry source) {
    try {
      TableFile copy = copy(TableFile.toLoad(source.uri(), source.size()));
      if (!files.store(source.uri()).follow(source.uri()).equals(Optional.of(source))) {
        throw new IOException("it changed while it was being copied");
      }
      return copy;
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Cannot copy " + source.uri() + ": " + Failures.reason(e),
          e);
    }
  }

  private TableFile copy(TableFile source) throws IOException {
    // The end of the name stays, since it tells how the file is compressed.
    String name = source.hadoopPath().getName().replaceAll("[^\\w.-]", "_");
    String target =
        stage
            + "/"
            + UUID.randomUUID()
            + "-"
            + name.substring(Math.max(0, name.length() - NAME_CHARACTERS));
    OptionalLong length =
        toFolder && format.isText() ? lengthWithoutEmptyLines(source) : OptionalLong.empty();
    if (length.isEmpty()) {
      try (InputStream in = files.open(source, 0)) {
        return write(in, target);
      }
    }
    try (InputStream in = decompressed(source)) {
      return write(
          ByteStreams.limit(in, length.getAsLong()),
          Compression.of(source) == Compression.NONE ? target : target + ".txt");
    }
  }

  private TableFile write(InputStream in, String target) throws IOException {
    long size = 0;
    try (OutputStream out = files.store(target).create(target)) {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int read; (read = in.read(buffer)) >= 0; size += read) {
        context.checkCancelled();
        out.write(buffer, 0, read);
      }
    }
    return TableFile.toLoad(target, size);
  }

  /** Empty if the file does not end in empty lines. */
  private OptionalLong lengthWithoutEmptyLines(TableFile source) throws IOException {
    long length = 0;
    long contentEnd = 0;
    long lineFeeds = 0;
    long returns = 0;
    try (InputStream in = decompressed(source)) {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int read; (read = in.read(buffer)) >= 0; length += read) {
        context.checkCancelled();
        int end = read;
        while (end > 0 && (buffer[end - 1] == '\n' || buffer[end - 1] == '\r')) {
          end--;
        }
        if (end > 0) {
          contentEnd = length + end;
          lineFeeds = 0;
          returns = 0;
        }
        for (int i = end; i < read; i++) {
          lineFeeds += buffer[i] == '\n' ? 1 : 0;
          returns += buffer[i] == '\r' ? 1 : 0;
        }
      }
    }
    return Math.max(lineFeeds, returns) > (contentEnd == 0 ? 0 : 1)
        ? OptionalLong.of(contentEnd)
        : OptionalLong.empty();
  }

  private InputStream decompressed(TableFile source) throws IOException {
    return Compression.of(source).decompress(files.open(source, 0), files.conf());
  }
}
