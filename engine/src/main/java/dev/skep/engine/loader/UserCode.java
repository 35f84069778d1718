package dev.skep.engine.loader;

import dev.skep.engine.context.StatementContext;
import java.nio.file.Path;

/** A worker's class loaders and copies of users' files, which outlive single statements. */
public final class UserCode implements AutoCloseable {
  private final Loaders loaders;
  private final Shelf shelf;

  /**
   * @param scratch a folder for this object alone, on the statement folder's file system
   */
  public UserCode(Path scratch) {
    this.loaders = new Loaders(scratch.resolve("jars"));
    this.shelf = new Shelf(scratch.resolve("shelf"));
  }

  /** The statement's way to user code. The statement owns it. Costs nothing until it is used. */
  public StatementCode open(StatementContext context) {
    return context.own(new StatementCode(context, loaders, shelf));
  }

  /** Closes the loaders and deletes the copies that served only this session. */
  public void releaseSession(String sessionId) {
    loaders.release(sessionId);
    shelf.release(sessionId);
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
  }
}
