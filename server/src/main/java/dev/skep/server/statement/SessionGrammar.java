package dev.skep.server.statement;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Command;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.syntax.Tokens;
import java.util.Map;
import java.util.Optional;

/** USE, DROP TEMPORARY MACRO, the empty statement, and the commands of Hive's that Skep lacks. */
public final class SessionGrammar implements Grammar {
  private static final Map<String, String> REFUSED =
      Map.of(
          "!", "shell commands (!). Run them in your own shell",
          "COMPILE", "COMPILE. Build a jar and use ADD JAR",
          "SOURCE", "SOURCE. Run the file with skep sql -f",
          "CRYPTO", "CRYPTO commands",
          "LLAP", "LLAP commands",
          "ERASURE", "ERASURE commands");

  private final Sessions sessions;

  public SessionGrammar(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    if (tokens.atEnd()) {
      return Optional.of(Command.action(Role.READER, _ -> {}));
    }
    if (tokens.accept("USE")) {
      String database = tokens.identifier();
      tokens.expectEnd();
      return Optional.of(
          Command.action(Role.READER, invocation -> sessions.use(invocation.session(), database)));
    }
    if (tokens.accept("DROP", "TEMPORARY", "MACRO")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      String name = tokens.identifier();
      tokens.expectEnd();
      return Optional.of(
          Command.action(
              Role.READER, invocation -> dropMacro(invocation.session(), name, ifExists)));
    }
    REFUSED.forEach(
        (word, what) -> {
          if (tokens.peek(word)) {
            throw new SkepException(ErrorCode.UNSUPPORTED, what);
          }
        });
    return Optional.empty();
  }

  private static void dropMacro(Session session, String name, boolean ifExists) {
    if (session.macros().remove(name) == null
        && !ifExists
        && !session.settings().flag("hive.exec.drop.ignorenonexistent", true)) {
      throw new SkepException(ErrorCode.INVALID_FUNCTION, "Invalid function " + name);
    }
  }
}
