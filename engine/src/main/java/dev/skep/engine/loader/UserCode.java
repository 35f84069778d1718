package dev.skep.engine.loader;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.loader.python.Interpreters;
import dev.skep.protocol.Posix;
import java.nio.file.Path;
import java.util.Set;

/** A worker's class loaders and copies of users' files, which outlive single statements. */
public final class UserCode implements AutoCloseable {
  private final Loaders loaders;
  private final Shelf shelf;
  private final Interpreters interpreters;
  private volatile boolean ranCode;

  /**
   * @param scratch a folder for this object alone, on the statement folder's file system
   */
  public UserCode(Path scratch) {
    this.loaders = new Loaders(scratch.resolve("jars"));
    this.shelf = new Shelf(scratch.resolve("shelf"));
    this.interpreters =
        new Interpreters(
            scratch.resolve("python"),
            (resource, target, context) -> shelf.take(resource, null, target, context));
  }

  /** The statement's way to user code. The statement owns it. Costs nothing until it is used. */
  public StatementCode open(StatementContext context) {
    ranCode = false;
    var folder = new StatementFolder(context, shelf, () -> ranCode = true);
    return context.own(new StatementCode(context, loaders, folder, interpreters));
  }

  /** Whether a process other than a warm interpreter is left. An interpreter sees to its own. */
  public boolean hasStrayProcess() {
    if (!Posix.hasChildren()) {
      return false;
    }
    Set<Long> warm = interpreters.pids();
    // Listing processes takes milliseconds.
    return warm.isEmpty()
        || (ranCode
            && ProcessHandle.current().children().anyMatch(child -> !warm.contains(child.pid())));
  }

  /** Closes the loaders and deletes the copies that served only this session. */
  public void releaseSession(String sessionId) {
    loaders.release(sessionId);
    shelf.release(sessionId);
    interpreters.release(sessionId);
  }

  /**
   * How many loaders were closed so far. Users' code may have pinned their classes, so a worker
   * should retire once this is large.
   */
  public int closedLoaders() {
    return loaders.closed();
  }

  @Override
  public void close() {
    loaders.close();
    interpreters.close();
  }
}
