package dev.skep.server.worker;

import dev.skep.model.Table;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.wire.Message.Work;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a worker may come to run code that no admin installed, and so must serve only that
 * user afterwards. The daemon judges this, because such a worker's own word counts for nothing.
 */
final class OwnCode {
  /**
   * Words by which a statement can run a script or a method of its user's choice. Hive's lexer
   * needs no space between a number, such as {@code 1.5BD}, and a keyword.
   */
  private static final Pattern WORDS =
      Pattern.compile("(?i)(\\b|[\\d.][a-z]{0,2})using\\b(?!\\s*\\()|reflect|java_method");

  private OwnCode() {}

  static boolean isIn(Work work, SessionView session) {
    return work instanceof Work.Inspect
        || work instanceof Work.Survey
        || !session.resources().isEmpty()
        || session.functions().values().stream().anyMatch(own -> isIn(own, session))
        || isIn(NamedPaths.sqlOf(work), session)
        || session.macros().values().stream().anyMatch(macro -> isIn(macro, session));
  }

  /** In a view that the statement reads. */
  static boolean isIn(Table table, SessionView session) {
    return isIn(table.viewText(), session);
  }

  /** A temporary function may be another name for the class of {@code reflect}. */
  private static boolean isIn(FunctionDefinition function, SessionView session) {
    return !function.resources().isEmpty() || isIn(function.className(), session);
  }

  private static boolean isIn(@Nullable String sql, SessionView session) {
    return session.mayRunCode() && sql != null && WORDS.matcher(sql).find();
  }
}
