package dev.skep.server.function;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Overload.Clause;
import dev.skep.protocol.function.Resource;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.server.function.CreateFunction.Using;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.Parameters;
import dev.skep.server.syntax.Tokens;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads and writes what follows a function's name in Impala's form of CREATE FUNCTION. */
final class ImpalaSyntax {
  private static final int MOST_PARAMETERS = 100;
  private static final int MOST_DIGITS = 38;
  private static final int LONGEST_BUFFER = 255;
  private static final Set<Clause> SCALAR_CLAUSES =
      EnumSet.of(Clause.SYMBOL, Clause.PREPARE_FN, Clause.CLOSE_FN);

  private ImpalaSyntax() {}

  private record Declared(List<String> types, boolean variadic) {}

  /** A library is held as a file. */
  static Resource.Kind kindOf(String location) {
    return Overload.isJar(location) ? Resource.Kind.JAR : Resource.Kind.FILE;
  }

  /** Reads a list of parameters, and gives it as {@link Overload#parameterList()} does. */
  static String parameterList(Tokens tokens) {
    Declared declared = parameters(tokens);
    return Overload.parameterList(declared.types(), declared.variadic());
  }

  /** Reads {@code (types) RETURNS type ...}. The overload's source is the location as written. */
  static Overload overload(Tokens tokens, boolean aggregate) {
    Declared declared = parameters(tokens);
    tokens.expect("RETURNS");
    String returns = type(tokens);
    String state = aggregate && tokens.accept("INTERMEDIATE") ? stateType(tokens) : returns;
    tokens.expect("LOCATION");
    String location = tokens.string();
    boolean java = kindOf(location) == Resource.Kind.JAR;
    if (location.endsWith(".ll")) {
      throw unsupported("functions in LLVM IR. Compile the source to a shared library.");
    }
    if (java && aggregate) {
      throw unsupported("a signature for a Java aggregate. Write AS 'class' USING JAR instead.");
    }
    if (declared.variadic() && aggregate) {
      throw unsupported("variable arguments of an aggregate");
    }
    Map<Clause, String> symbols = new EnumMap<>(Clause.class);
    String comment = "";
    while (!tokens.atEnd()) {
      if (tokens.accept("COMMENT")) {
        comment = value(tokens);
      } else {
        Clause clause = clause(tokens, java, aggregate);
        if (symbols.put(clause, value(tokens).strip()) != null) {
          throw new SkepException(ErrorCode.SEMANTIC, clause + " is given twice");
        }
      }
    }
    Clause needed = aggregate ? Clause.UPDATE_FN : Clause.SYMBOL;
    if (!symbols.containsKey(needed)) {
      throw tokens.error(needed.name());
    }
    return new Overload(
        declared.types(), declared.variadic(), returns, state, location, symbols, comment);
  }

  /** Reads {@code LOCATION 'x.jar' SYMBOL='class'}, which leaves the types to the class. */
  static CreateFunction javaFunction(Tokens tokens, Name name, IfExists ifExists) {
    tokens.expect("LOCATION");
    String location = tokens.string();
    if (kindOf(location) != Resource.Kind.JAR) {
      throw new SkepException(
          ErrorCode.SEMANTIC,
          "A native function needs a signature, as in %s(INT) RETURNS INT".formatted(name));
    }
    tokens.expect("SYMBOL");
    List<Using> using = List.of(new Using(Resource.Kind.JAR, location));
    return new CreateFunction(name, value(tokens).strip(), using, ifExists, null);
  }

  /** Reads {@code ='text'}. */
  private static String value(Tokens tokens) {
    tokens.expect("=");
    return tokens.string();
  }

  /**
   * The statements that would create these overloads.
   *
   * @param scope {@code "TEMPORARY "}, or empty
   */
  static String statements(String scope, String quotedName, List<Overload> overloads) {
    return overloads.stream()
        .map(
            overload ->
                "CREATE %s%sFUNCTION %s%s"
                    .formatted(
                        scope,
                        overload.aggregates() ? "AGGREGATE " : "",
                        quotedName,
                        text(overload)))
        .collect(Collectors.joining(";\n"));
  }

  private static String text(Overload overload) {
    String state =
        overload.state().equals(overload.returns()) ? "" : " INTERMEDIATE " + overload.state();
    String types = overload.parameterList() + " RETURNS " + overload.returns() + state;
    StringBuilder text = new StringBuilder(types.toUpperCase(Locale.ROOT));
    text.append(" LOCATION ").append(Parameters.quote(overload.source()));
    for (Map.Entry<Clause, String> symbol : new EnumMap<>(overload.symbols()).entrySet()) {
      text.append(" ")
          .append(symbol.getKey())
          .append("=")
          .append(Parameters.quote(symbol.getValue()));
    }
    if (!overload.comment().isEmpty()) {
      text.append(" COMMENT=").append(Parameters.quote(overload.comment()));
    }
    return text.toString();
  }

  private static Clause clause(Tokens tokens, boolean java, boolean aggregate) {
    List<String> allowed = new ArrayList<>();
    for (Clause clause : Clause.values()) {
      boolean fits =
          java
              ? clause == Clause.SYMBOL
              : aggregate ? clause != Clause.SYMBOL : SCALAR_CLAUSES.contains(clause);
      if (fits) {
        if (tokens.accept(clause.name())) {
          return clause;
        }
        allowed.add(clause.name());
      }
    }
    throw tokens.error(String.join(", ", allowed) + " or COMMENT");
  }

  private static Declared parameters(Tokens tokens) {
    tokens.expect("(");
    List<String> types = new ArrayList<>();
    if (tokens.accept(")")) {
      return new Declared(types, false);
    }
    do {
      if (types.size() == MOST_PARAMETERS) {
        throw new SkepException(
            ErrorCode.LIMIT_EXCEEDED, "A signature has at most " + MOST_PARAMETERS + " parameters");
      }
      types.add(type(tokens));
    } while (tokens.accept(","));
    boolean variadic = tokens.accept(".", ".", ".");
    tokens.expect(")");
    return new Declared(types, variadic);
  }

  private static String stateType(Tokens tokens) {
    if (!tokens.accept("CHAR", "(")) {
      return type(tokens);
    }
    int length = number(tokens, "The length of a CHAR", 1, LONGEST_BUFFER);
    tokens.expect(")");
    return "char(" + length + ")";
  }

  private static String type(Tokens tokens) {
    if (tokens.atEnd() || tokens.atString() || tokens.peek(")")) {
      throw tokens.error("a type");
    }
    String name = tokens.identifier();
    return switch (name) {
      case "boolean", "tinyint", "smallint", "int", "bigint", "float", "double" -> name;
      case "string", "binary", "date", "timestamp" -> name;
      case "integer" -> "int";
      case "real" -> "double";
      case "decimal" -> decimal(tokens);
      default ->
          throw unsupported(
              "the type %s in a signature. Use BOOLEAN, a number, STRING, BINARY, DATE or TIMESTAMP."
                  .formatted(name));
    };
  }

  /** A bare DECIMAL has Impala's precision, on which the code's choice of field depends. */
  private static String decimal(Tokens tokens) {
    if (!tokens.accept("(")) {
      return "decimal(9,0)";
    }
    int precision = number(tokens, "A decimal's precision", 1, MOST_DIGITS);
    int scale = tokens.accept(",") ? number(tokens, "This decimal's scale", 0, precision) : 0;
    tokens.expect(")");
    return "decimal(" + precision + "," + scale + ")";
  }

  private static int number(Tokens tokens, String what, int least, int most) {
    int number = tokens.integer();
    if (number < least || number > most) {
      throw new SkepException(
          ErrorCode.SEMANTIC, "%s must be from %d to %d".formatted(what, least, most));
    }
    return number;
  }

  private static SkepException unsupported(String what) {
    return new SkepException(ErrorCode.UNSUPPORTED, what);
  }
}
