package dev.skep.engine.cpp;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.Posix;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A loaded library of native functions. */
public final class SharedLibrary implements AutoCloseable {
  private static final int MOST_NEAR_MATCHES = 5;

  /** The members that Impala's header leaves to Impala, and that Skep's header never exports. */
  private static final Pattern IMPALA_RUNTIME =
      Pattern.compile("_ZNK?10impala_udf(15FunctionContext|9StringVal.*15FunctionContext).*");

  private final String name;
  private final List<String> symbols;
  private final long handle;

  private SharedLibrary(String name, List<String> symbols, long handle) {
    this.name = name;
    this.symbols = symbols;
    this.handle = handle;
  }

  /**
   * Loads a library, which runs its static initializers.
   *
   * @param copy a file of the caller's own under a new name, which is changed and may then go
   */
  public static SharedLibrary load(String name, Path copy) throws IOException {
    if (!Posix.isLinux()) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "native functions on other systems than Linux");
    }
    try {
      SymbolTable table = SymbolTable.readAndWeaken(copy);
      if (table.all().stream().anyMatch(IMPALA_RUNTIME.asMatchPredicate())) {
        throw new IllegalArgumentException(
            "it was built against Impala's own header, and calls into Impala."
                + " Compile it again with Skep's sdk/include on the include path");
      }
      return new SharedLibrary(name, table.functions(), CRuntime.open(copy.toString()));
    } catch (IllegalArgumentException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot load %s: %s.".formatted(name, e.getMessage()), e);
    }
  }

  /**
   * The address of the function with this mangled or plain name, and these parameters.
   *
   * @param clause where the statement gave the name
   */
  long require(String clause, String symbol, List<String> parameters) {
    return find(symbol, parameters).orElseThrow(() -> notFound(clause, symbol, parameters));
  }

  OptionalLong find(String symbol, List<String> parameters) {
    return named(symbol)
        .filter(export -> export.takes(parameters))
        .sorted(comparing(Export::takesAnyValue))
        .mapToLong(export -> CRuntime.address(handle, export.symbol()))
        .filter(address -> address != 0)
        .findFirst();
  }

  @Override
  public void close() {
    CRuntime.close(handle);
  }

  private Stream<Export> named(String wanted) {
    // A mangled symbol holds the last word of the name, so few need to be demangled.
    String word = wanted.replaceFirst("<.*", "").replaceFirst(".*::", "");
    return symbols.stream()
        .filter(symbol -> symbol.contains(word))
        .map(Export::of)
        .filter(export -> export.symbol().equals(wanted) || export.name().equals(wanted));
  }

  private SkepException notFound(String clause, String symbol, List<String> parameters) {
    String wanted = Export.of(symbol).name();
    String near =
        symbols.stream()
            .map(Export::of)
            .filter(Export::couldBeEntryPoint)
            .sorted(comparingInt((Export export) -> distance(wanted, export.name())))
            .limit(MOST_NEAR_MATCHES)
            .map(export -> "\n  " + export)
            .collect(Collectors.joining());
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "%s='%s' was not found in %s: it needs a function that takes (%s), by pointer or by reference. %s"
            .formatted(
                clause,
                symbol,
                name,
                String.join(", ", parameters),
                near.isEmpty()
                    ? "The library exports no function. Mark each with IMPALA_UDF_EXPORT."
                    : "The nearest are:" + near));
  }

  /** A name that lacks only its namespace is as near as can be. */
  private static int distance(String wanted, String other) {
    String first = wanted.toLowerCase(Locale.ROOT);
    String second = other.toLowerCase(Locale.ROOT);
    return second.endsWith("::" + first)
        ? 0
        : LevenshteinDistance.getDefaultInstance().apply(first, second);
  }
}
