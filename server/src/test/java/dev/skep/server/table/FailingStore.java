package dev.skep.server.table;

import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/**
 * A local file system that fails every call from a given one on, as if the server had died there.
 */
final class FailingStore {
  private int callsLeft = Integer.MAX_VALUE;

  void failAfter(int calls) {
    callsLeft = calls;
  }

  boolean hasFailed() {
    return callsLeft < 0;
  }

  FolderStore store() {
    FolderStore real = new LocalStore();
    return (FolderStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {FolderStore.class},
            (_, method, arguments) -> {
              if (--callsLeft < 0) {
                throw new IOException("the disk is gone");
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
