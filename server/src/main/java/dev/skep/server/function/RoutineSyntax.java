package dev.skep.server.function;

import com.google.common.base.Enums;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionInfo.Kind;
import dev.skep.protocol.function.Routine;
import dev.skep.protocol.function.Routine.Language;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.server.function.CreateFunction.Using;
import dev.skep.server.syntax.Lexer;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.Parameters;
import dev.skep.server.syntax.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Reads and writes what follows the name of a function in SQL, Java or Python. */
final class RoutineSyntax {
  private static final List<String> AFTER_TYPE =
      List.of(
          "RETURN",
          "RETURNS",
          "LANGUAGE",
          "HANDLER",
          "CALLED",
          "NOT",
          "DETERMINISTIC",
          "COMMENT",
          "AS",
          "USING",
          "LOCATION",
          "INTERMEDIATE");
  private static final Map<Language, Set<String>> CLAUSES =
      Map.of(
          Language.SQL,
              Set.of(
                  "a parameter list",
                  "RETURNS",
                  "LANGUAGE",
                  "COMMENT",
                  "DETERMINISTIC",
                  "CALLED ON NULL INPUT",
                  "RETURN"),
          Language.JAVA, Set.of("LANGUAGE", "HANDLER", "AS", "USING"),
          Language.PYTHON,
              Set.of(
                  "a parameter list",
                  "AGGREGATE",
                  "RETURNS",
                  "LANGUAGE",
                  "HANDLER",
                  "COMMENT",
                  "DETERMINISTIC",
                  "CALLED ON NULL INPUT",
                  "RETURNS NULL ON NULL INPUT",
                  "AS",
                  "USING"));

  private final Tokens tokens;
  private final Set<String> given = new LinkedHashSet<>();
  private Language language = Language.SQL;
  private Kind kind = Kind.SCALAR;
  private String parameters = "";
  private String returns = "";
  private String handler = "";
  private String body = "";
  private String comment = "";
  private boolean deterministic;
  private List<Using> using = List.of();

  private RoutineSyntax(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Whether this form comes next, rather than Hive's or Impala's. */
  static boolean follows(Tokens tokens) {
    Tokens ahead = tokens.copy();
    skipUntil(
        ahead,
        true,
        () -> ahead.peek("RETURN") || ahead.peek("LANGUAGE") || ahead.peek("LOCATION"));
    return ahead.peek("RETURN") || ahead.peek("LANGUAGE");
  }

  static CreateFunction read(Tokens tokens, Name name, boolean aggregate, IfExists ifExists) {
    RoutineSyntax syntax = new RoutineSyntax(tokens);
    Routine routine = syntax.routine(aggregate);
    return new CreateFunction(
        name,
        routine.language() == Language.JAVA ? routine.handler() : routine.label(),
        syntax.using,
        ifExists,
        routine);
  }

  /**
   * @param using a USING clause, or nothing
   */
  static String write(Routine routine, String using) {
    List<String> parts = new ArrayList<>();
    if (routine.language() != Language.JAVA) {
      parts.add(
          "(%s) RETURNS %s"
              .formatted(
                  routine.parameters(),
                  routine.kind() == Kind.TABLE
                      ? "TABLE (" + routine.returns() + ")"
                      : routine.returns()));
    }
    parts.add(routine.language() == Language.SQL ? "" : " LANGUAGE " + routine.language());
    parts.add(routine.handler().isEmpty() ? "" : " HANDLER " + Parameters.quote(routine.handler()));
    parts.add(routine.deterministic() ? " DETERMINISTIC" : "");
    parts.add(routine.calledOnNull() ? " CALLED ON NULL INPUT" : "");
    parts.add(routine.comment().isEmpty() ? "" : " COMMENT " + Parameters.quote(routine.comment()));
    parts.add(using);
    String body = routine.body();
    if (routine.language() == Language.SQL) {
      parts.add(" RETURN " + body);
    } else if (!body.isEmpty()) {
      boolean quotable = !(body + "$").contains(Lexer.BODY_QUOTE);
      // Variables are replaced in a quoted string, unless their brace is escaped.
      parts.add(
          " AS "
              + (quotable ? "$$\n" + body + "$$" : Parameters.quote(body).replace("${", "$\\{")));
    }
    return String.join("", parts);
  }

  private Routine routine(boolean aggregate) {
    if (tokens.peek("(")) {
      note("a parameter list");
      parameters = inParentheses();
    }
    while (!tokens.atEnd()) {
      clause();
    }
    if (aggregate) {
      note("AGGREGATE");
      require(kind != Kind.TABLE, "An aggregate function cannot return a table");
      kind = Kind.AGGREGATE;
    }
    for (String clause : given) {
      require(
          CLAUSES.getOrDefault(language, Set.of()).contains(clause),
          "A function in %s does not take %s".formatted(language, clause));
    }
    if (language != Language.JAVA) {
      require(
          given.contains("a parameter list") && given.contains("RETURNS"),
          "A function in %s needs its types, as in f(x int) RETURNS int".formatted(language));
    }
    require(
        language != Language.SQL || !body.isEmpty(), "A function in SQL needs RETURN and its body");
    if (language == Language.PYTHON) {
      require(
          !handler.isEmpty(),
          "A function in PYTHON needs HANDLER and the name of its function or class");
      require(
          !body.isBlank() || handler.contains("."),
          "Without AS and a body, the HANDLER is written 'module.name'");
    }
    return new Routine(
        language,
        kind,
        parameters,
        returns,
        handler,
        body,
        given.contains("CALLED ON NULL INPUT"),
        deterministic,
        comment);
  }

  private void clause() {
    if (accept("RETURNS NULL ON NULL INPUT") || accept("CALLED ON NULL INPUT")) {
      require(
          !given.containsAll(Set.of("RETURNS NULL ON NULL INPUT", "CALLED ON NULL INPUT")),
          "The two clauses on NULL INPUT contradict each other");
    } else if (accept("RETURNS")) {
      returns();
    } else if (accept("LANGUAGE")) {
      String name = tokens.identifier().toUpperCase(Locale.ROOT);
      language =
          Enums.getIfPresent(Language.class, name)
              .toJavaUtil()
              .orElseThrow(
                  () ->
                      new SkepException(
                          ErrorCode.UNSUPPORTED, "LANGUAGE " + name + ". Use SQL, JAVA or PYTHON"));
    } else if (accept("HANDLER")) {
      tokens.accept("=");
      handler = tokens.string().strip();
    } else if (accept("COMMENT")) {
      comment = tokens.string();
    } else if (tokens.peek("DETERMINISTIC") || tokens.peek("NOT", "DETERMINISTIC")) {
      deterministic = !tokens.accept("NOT");
      accept("DETERMINISTIC");
    } else if (accept("AS")) {
      body = tokens.body();
    } else if (tokens.peek("USING")) {
      note("USING");
      using = FunctionGrammar.using(tokens);
    } else if (accept("RETURN")) {
      body = skipUntil(tokens, false, () -> false);
      tokens.expectEnd();
    } else {
      throw tokens.error("RETURNS, LANGUAGE, HANDLER, USING, AS or RETURN");
    }
  }

  private void returns() {
    if (tokens.accept("TABLE")) {
      kind = Kind.TABLE;
      returns = inParentheses();
    } else {
      returns = skipUntil(tokens, true, () -> AFTER_TYPE.stream().anyMatch(tokens::peek));
    }
    require(!returns.isEmpty(), "RETURNS needs a type, or TABLE and its columns");
  }

  private String inParentheses() {
    tokens.expect("(");
    String text = skipUntil(tokens, true, () -> false);
    tokens.expect(")");
    return text;
  }

  /**
   * Gives the text up to the stop, or to a bracket that closes none of its own.
   *
   * @param types whether {@code <} and {@code >} are brackets
   */
  private static String skipUntil(Tokens tokens, boolean types, BooleanSupplier stops) {
    Tokens start = tokens.copy();
    for (int depth = 0;
        !tokens.atEnd() && (depth > 0 || !(tokens.peek(")") || stops.getAsBoolean())); ) {
      String token = tokens.next();
      depth +=
          token.equals("(") || (types && token.equals("<"))
              ? 1
              : token.equals(")") || (types && token.equals(">")) ? -1 : 0;
    }
    return tokens.since(start);
  }

  private boolean accept(String clause) {
    boolean found = tokens.accept(clause.split(" ", -1));
    if (found) {
      note(clause);
    }
    return found;
  }

  private void note(String clause) {
    require(given.add(clause), clause + " is given twice");
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new SkepException(ErrorCode.SEMANTIC, complaint);
    }
  }
}
