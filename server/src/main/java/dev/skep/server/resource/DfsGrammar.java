package dev.skep.server.resource;

import dev.skep.server.session.Command;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Tokens;
import java.util.List;
import java.util.Optional;

/** Hive's {@code dfs} statement, which takes a command of Hadoop's shell. */
public record DfsGrammar(FileAccess files) implements Grammar {
  @Override
  public Optional<Command> parse(Tokens tokens) {
    if (!tokens.accept("DFS")) {
      return Optional.empty();
    }
    List<String> words = ResourceStatements.paths(tokens);
    return Optional.of(
        Command.lines(
            Role.DEVELOPER, "DFS Output", call -> new Dfs(files.namedBy(call), call, words).run()));
  }
}
