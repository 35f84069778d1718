package dev.skep.registry;

import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;

/**
 * A version of a function with its files held open, by SHA-256. A statement can finish on it
 * whatever any server drops or collects meanwhile.
 */
public record PinnedFunction(FunctionDefinition definition, Map<String, FileChannel> files)
    implements AutoCloseable {

  /** Where files are kept by their SHA-256. */
  public interface Opener {
    FileChannel open(String sha256) throws IOException;
  }

  public static PinnedFunction open(FunctionDefinition definition, Opener opener)
      throws IOException {
    Map<String, FileChannel> files = new HashMap<>();
    PinnedFunction pinned = new PinnedFunction(definition, files);
    try {
      for (Resource resource : definition.resources()) {
        if (!files.containsKey(resource.sha256())) {
          files.put(resource.sha256(), opener.open(resource.sha256()));
        }
      }
      return pinned;
    } catch (IOException e) {
      pinned.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    for (FileChannel file : files.values()) {
      file.close();
    }
  }
}
