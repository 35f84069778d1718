package dev.skep.server.resource;

import dev.skep.storage.FolderStore;
import dev.skep.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Fetches an {@code hdfs:} or {@code s3a:} file. */
final class HadoopDownload {
  private HadoopDownload() {}

  static Copy fetch(Stores stores, String uri, Path folder, long mostBytes, Runnable progress)
      throws IOException {
    FolderStore store = stores.of(uri);
    var file = store.find(uri).orElseThrow(() -> new IOException("it does not exist"));
    if (file.type() == FolderStore.Type.FOLDER) {
      throw new IOException("it is a folder. Name a file or an archive");
    }
    Copy.checkSize(file.size(), mostBytes);
    try (InputStream in = store.open(uri, 0)) {
      return Copy.of(in, folder, mostBytes, progress).expect(file.size());
    }
  }
}
