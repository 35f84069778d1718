package dev.skep.server.session;

import dev.skep.server.syntax.Parameter;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Starts the operations of sessions; see {@link Session} for each method. */
public interface Operations {
  Operation execute(
      Session session,
      String sql,
      List<Parameter> parameters,
      Duration timeout,
      Map<String, String> overlay);

  Operation execute(Session session, String title, Command command);

  Operation describe(Session session, String sql);
}
