package dev.skep.server.statement;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.HiveKeys;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.syntax.Lexer;
import dev.skep.server.syntax.StatementText;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.worker.Workers;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hive's {@code ${namespace:name}} variables. One that is not defined stays as it was written. */
public final class Variables {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}$ ]++)}");
  private static final int MAX_DEPTH = 40;

  private final Map<String, String> serverEnvironment;
  private final Map<String, String> workerEnvironment;
  private final Workers workers;

  public Variables(
      Map<String, String> serverEnvironment,
      Map<String, String> workerEnvironment,
      Workers workers) {
    this.serverEnvironment = serverEnvironment;
    this.workerEnvironment = workerEnvironment;
    this.workers = workers;
  }

  /**
   * Replaces references, and those in their values, as long as the text stays within the limit. A
   * function's body between {@code $$} stays as it is.
   */
  public String substitute(Invocation statement, String sql, long maxLength) {
    if (!sql.contains("${")
        || "false".equalsIgnoreCase(statement.setting("hive.variable.substitute"))) {
      return sql;
    }
    StringBuilder done = new StringBuilder();
    int copied = 0;
    for (int at =
            sql.contains(Lexer.BODY_QUOTE) && new Tokens(sql).peek("CREATE") ? 0 : sql.length();
        at < sql.length();
        at = Lexer.skipBlank(sql, Lexer.tokenEnd(sql, at))) {
      if (sql.startsWith(Lexer.BODY_QUOTE, at)) {
        done.append(replace(statement, sql.substring(copied, at), maxLength - done.length()));
        copied = Lexer.tokenEnd(sql, at);
        done.append(sql, at, copied);
      }
    }
    return done.append(replace(statement, sql.substring(copied), maxLength - done.length()))
        .toString();
  }

  private String replace(Invocation statement, String sql, long maxLength) {
    String text = sql;
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      StringBuilder next = new StringBuilder();
      boolean replaced = false;
      Matcher reference = REFERENCE.matcher(text);
      while (reference.find()) {
        String value = valueInStatement(statement, reference.group(1));
        if (value != null) {
          replaced = true;
          reference.appendReplacement(next, Matcher.quoteReplacement(value));
          StatementText.checkLength(next, maxLength);
        }
      }
      if (!replaced) {
        return text;
      }
      text = reference.appendTail(next).toString();
    }
    throw new SkepException(
        ErrorCode.LIMIT_EXCEEDED,
        "Variable substitution depth is deeper than "
            + MAX_DEPTH
            + "; does a variable refer to itself?");
  }

  /** The value of a name with a namespace, or else of a setting or a variable. */
  @Nullable String value(Session session, String name) {
    int colon = name.indexOf(':');
    String bare = name.substring(colon + 1);
    return switch (name.substring(0, colon + 1)) {
      case "hivevar:" -> session.settings().variables().get(bare);
      case "hiveconf:" -> setting(session, bare);
      case "env:", "system:" -> ofServer(session, name, bare);
      default -> {
        String setting = setting(session, name);
        yield setting == null ? session.settings().variables().get(name) : setting;
      }
    };
  }

  private @Nullable String valueInStatement(Invocation statement, String name) {
    String own =
        name.startsWith("hiveconf:")
            ? statement.overlay().get(name.substring("hiveconf:".length()))
            : null;
    if (own != null) {
      return own;
    }
    Session session = statement.session();
    return name.contains(":") ? value(session, name) : session.settings().variables().get(name);
  }

  private @Nullable String setting(Session session, String key) {
    String value = session.settings().changed().get(key);
    if (value != null) {
      return session.settings().isOperatorsSecret(key) ? null : value;
    }
    value = HiveKeys.defaults().get(key);
    return value == null && key.startsWith("hive.") ? workers.hiveDefaults().get(key) : value;
  }

  /** A developer sees only the environment that a function could read anyway. */
  private @Nullable String ofServer(Session session, String name, String bare) {
    session.user().require(Role.DEVELOPER, "Reading " + name);
    if (bare.isEmpty()
        || HiveKeys.isSecret(bare)
        || bare.startsWith("SKEP_")
        || bare.equals("sun.java.command")) {
      return null;
    }
    if (name.startsWith("system:")) {
      return System.getProperty(bare);
    }
    return (session.user().has(Role.ADMIN) ? serverEnvironment : workerEnvironment).get(bare);
  }
}
