package dev.skep.server.table;

import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicReference;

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

  /** One that cannot delete the first file that it is asked to. */
  static FolderStore withOneStubbornFile() {
    FolderStore real = new LocalStore();
    var stubborn = new AtomicReference<Object>();
    return proxy(
        real,
        (method, arguments) -> {
          if (method.equals("delete")
              && stubborn
                  .updateAndGet(first -> first == null ? arguments[0] : first)
                  .equals(arguments[0])) {
            throw new IOException("it is immutable");
          }
        });
  }

  FolderStore store() {
    return proxy(
        new LocalStore(),
        (_, _) -> {
          if (--callsLeft < 0) {
            throw new IOException("the disk is gone");
          }
        });
  }

  private interface Fault {
    void before(String method, Object[] arguments) throws IOException;
  }

  private static FolderStore proxy(FolderStore real, Fault fault) {
    return (FolderStore)
        Proxy.newProxyInstance(
            FailingStore.class.getClassLoader(),
            new Class<?>[] {FolderStore.class},
            (_, method, arguments) -> {
              fault.before(method.getName(), arguments);
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
