package dev.skep.registry;

import dev.skep.protocol.function.FunctionDefinition;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Map;

/**
 * A version of a function with its files held open, by SHA-256. A statement can finish on it
 * whatever any server drops or collects meanwhile.
 */
public record PinnedFunction(FunctionDefinition definition, Map<String, FileChannel> files)
    implements AutoCloseable {
  @Override
  public void close() throws IOException {
    for (FileChannel file : files.values()) {
      file.close();
    }
  }
}
