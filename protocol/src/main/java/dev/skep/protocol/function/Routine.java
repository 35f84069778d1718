package dev.skep.protocol.function;

/**
 * A function as it was written in its CREATE statement. The components' names are a stored format.
 * What the statement did not say is empty.
 *
 * @param kind means nothing for Java, whose class decides
 * @param parameters the text between the parentheses, such as {@code x int, y string}
 * @param returns a type or, for a table function, a list like that of the parameters
 * @param calledOnNull whether a NULL argument reaches the code
 */
public record Routine(
    Language language,
    FunctionInfo.Kind kind,
    String parameters,
    String returns,
    String handler,
    String body,
    boolean calledOnNull,
    boolean deterministic,
    String comment) {

  /** Java in a file, of which nothing more is said. */
  public static final Routine JAVA_FILE =
      new Routine(Language.JAVA, FunctionInfo.Kind.SCALAR, "", "", "", "", false, false, "");

  /** What the body is written in. */
  public enum Language {
    SQL,
    JAVA,
    PYTHON
  }

  public Routine withBody(String text) {
    return new Routine(
        language, kind, parameters, returns, handler, text, calledOnNull, deterministic, comment);
  }

  /** Of a function with this label or class. */
  public static Language languageOf(String className) {
    return className.startsWith("Python ")
        ? Language.PYTHON
        : className.startsWith("SQL ") ? Language.SQL : Language.JAVA;
  }

  /** What stands in the place of a class's name. It has a blank, which no class's name has. */
  public String label() {
    return language == Language.PYTHON
        ? "Python " + handler
        : kind == FunctionInfo.Kind.TABLE ? "SQL query" : "SQL expression";
  }
}
