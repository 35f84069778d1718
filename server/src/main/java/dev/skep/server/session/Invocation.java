package dev.skep.server.session;

import dev.skep.model.QualifiedName;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement, as the code that carries it out sees it. */
public interface Invocation {
  String id();

  Session session();

  /** Settings that the client gave for this statement alone. */
  default Map<String, String> overlay() {
    return Map.of();
  }

  /** A setting of the statement, or else of its session. */
  default @Nullable String setting(String key) {
    return overlay().getOrDefault(key, session().settings().changed().get(key));
  }

  /** Whether the session's other statements have all ended. */
  default boolean runsAlone() {
    return session().operations().stream()
        .allMatch(other -> other.id().equals(id()) || other.state().isEnded());
  }

  default Clearance clearance() {
    return Clearance.FULL;
  }

  /** Notes a table or view that the statement names, for the audit log. */
  default void noteTable(QualifiedName name) {}

  /** Reaches the client as a warning. */
  void warn(String message);

  /** Adds to the statement's log, which is capped. */
  void log(String text);

  /** Throws if the statement was cancelled or timed out. */
  void checkCancelled();

  /** Runs the action, which must not block, if the statement is or will be cancelled. */
  void onCancel(Runnable action);

  /**
   * Makes a lasting change, unless cancelled already. From here on no cancel can hide the outcome.
   */
  default void commit(Runnable change) {
    checkCancelled();
    change.run();
  }

  /** Supplies the words that a timeout's message ends with, such as ", in function f". */
  default void describeActivity(Supplier<String> description) {}
}
