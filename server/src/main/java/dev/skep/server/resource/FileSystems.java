package dev.skep.server.resource;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Hadoop's file systems, under the operator's settings. Nothing of Hadoop loads until one is used.
 */
public final class FileSystems {
  private static final String S3_SUPPORT = "org/apache/hadoop/fs/s3a/S3AFileSystem.class";

  private final Supplier<Configuration> configuration;

  /**
   * @param settings Hadoop's own keys, such as {@code fs.s3a.endpoint}
   */
  public FileSystems(Map<String, String> settings) {
    this.configuration =
        Suppliers.memoize(
            () -> {
              Configuration made = new Configuration();
              settings.forEach(made::set);
              return made;
            });
  }

  /** The file system that holds the path. It is shared, so do not close it. */
  public FileSystem get(Path path) throws IOException {
    if ("s3a".equals(path.toUri().getScheme())
        && FileSystems.class.getClassLoader().getResource(S3_SUPPORT) == null) {
      throw new IOException(
          "S3 support is not installed. Build it with 'mvn package -pl s3' and restart the server.");
    }
    return path.getFileSystem(configuration.get());
  }
}
