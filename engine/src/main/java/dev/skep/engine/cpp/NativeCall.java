package dev.skep.engine.cpp;

import dev.skep.engine.context.StatementContext;
import java.util.List;

/** A native function at one call site, on one thread. Use it only inside the call boundary. */
public abstract class NativeCall {
  final CallContext context;

  NativeCall(
      String name, EntryPoints entries, List<Argument> arguments, StatementContext statement) {
    this.context = new CallContext(name, entries, arguments, statement);
  }

  /** Runs PREPARE_FN. A close is owed even if this fails. */
  public final void prepare() {
    context.prepare();
  }

  /** Runs CLOSE_FN, and frees all that the function took through its context. */
  public void close() {
    context.close();
  }
}
