package dev.skep.server.table;

import com.google.common.base.Suppliers;
import dev.skep.server.resource.FileSystems;
import java.util.function.Supplier;

/** Chooses the file system for a URI. Hadoop is not loaded for local ones. */
final class Stores {
  private final FolderStore local;
  private final Supplier<FolderStore> remote;

  Stores(FolderStore local, FileSystems systems) {
    this.local = local;
    this.remote = Suppliers.memoize(() -> new HadoopStore(systems));
  }

  FolderStore of(String uri) {
    return LocalStore.holds(uri) ? local : remote.get();
  }
}
