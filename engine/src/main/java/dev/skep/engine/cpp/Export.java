package dev.skep.engine.cpp;

import com.google.common.base.Splitter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that a library exports.
 *
 * @param name with its namespaces and template arguments
 * @param parameters as C++ writes them; null for a C function, whose symbol does not tell
 */
record Export(String symbol, String name, @Nullable String parameters) {
  static Export of(String symbol) {
    String declaration = CRuntime.demangle(symbol);
    int open = declaration.indexOf('(');
    int close = declaration.lastIndexOf(')');
    if (open < 0 || close < open) {
      return new Export(symbol, declaration, null);
    }
    // The declaration of a template begins with its return type.
    int arguments = declaration.indexOf('<');
    int start = declaration.lastIndexOf(' ', arguments < 0 ? open : Math.min(arguments, open)) + 1;
    return new Export(
        symbol,
        declaration.substring(start, open),
        declaration.substring(open + 1, close).replace("impala_udf::", ""));
  }

  /**
   * @param wanted with a pointer for each reference, which is passed in the same way
   */
  boolean takes(List<String> wanted) {
    if (parameters == null) {
      return true;
    }
    List<String> own =
        Splitter.on(", ").splitToList(parameters.replace(" const", "").replace('&', '*'));
    if (own.size() != wanted.size()) {
      return false;
    }
    for (int i = 0; i < own.size(); i++) {
      boolean takesAnyValue = own.get(i).equals("AnyVal*") && wanted.get(i).endsWith("Val*");
      if (!takesAnyValue && !own.get(i).equals(wanted.get(i))) {
        return false;
      }
    }
    return true;
  }

  boolean takesAnyValue() {
    return parameters != null && parameters.contains("AnyVal");
  }

  boolean couldBeEntryPoint() {
    return parameters == null || parameters.startsWith("FunctionContext");
  }

  @Override
  public String toString() {
    return parameters == null ? name : name + "(" + parameters + ")";
  }
}
