package dev.skep.server.resource;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Fetches an {@code hdfs:} or {@code s3a:} file. */
final class HadoopDownload {
  private HadoopDownload() {}

  static Copy fetch(
      FileSystems fileSystems,
      String uri,
      java.nio.file.Path folder,
      long mostBytes,
      Runnable progress)
      throws IOException {
    Path path = new Path(uri);
    FileSystem fileSystem = fileSystems.get(path);
    FileStatus status;
    try {
      status = fileSystem.getFileStatus(path);
    } catch (FileNotFoundException _) {
      throw new IOException("it does not exist");
    }
    if (status.isDirectory()) {
      throw new IOException("it is a folder. Name a file or an archive");
    }
    Copy.checkSize(status.getLen(), mostBytes);
    try (InputStream in = fileSystem.open(path)) {
      return Copy.of(in, folder, mostBytes, progress).expect(status.getLen());
    }
  }
}
