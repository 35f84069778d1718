package dev.skep.server.session;

import dev.skep.server.syntax.Tokens;
import java.util.Optional;

/** The statements of one area that the daemon answers itself. */
@FunctionalInterface
public interface Grammar {
  /**
   * The command, or empty if the statement is not this area's. Each grammar gets a fresh cursor.
   * Throws if the statement is its own but malformed. Parsing must have no effect.
   */
  Optional<Command> parse(Tokens tokens);
}
