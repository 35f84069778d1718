package dev.skep.server.statement;

import dev.skep.server.session.Session;

/** A statement, as the code that carries it out sees it. */
public interface Invocation {
  String id();

  Session session();

  /** Reaches the client as a warning. */
  void warn(String message);

  /** Adds to the statement's log, which is capped. */
  void log(String text);

  /** Throws if the statement was cancelled or timed out. */
  void checkCancelled();

  /** Runs the action, which must not block, if the statement is or will be cancelled. */
  void onCancel(Runnable action);
}
