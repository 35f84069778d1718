package dev.skep.engine.duckdb;

import com.google.common.collect.Iterables;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;

/** Carries one statement's Java failures through DuckDB, and words DuckDB's own. */
final class Errors {
  private static final Pattern FILE_FAULT =
      Pattern.compile(
          "IO Error: (?!Could not write|Cannot open)|Invalid Error|Not implemented Error|INTERNAL Error: Information loss");
  private static final int NAMED_SUSPECTS = 5;
  private static final String RAISED = "Invalid Input Error: ";

  private final Set<String> suspects = new ConcurrentSkipListSet<>();
  private final Map<String, SkepException> carried = new ConcurrentHashMap<>();

  /**
   * Keeps the failure, and gives a token for DuckDB to use as its message. Not every failure ends
   * the query: DuckDB ignores those that it meets while folding constants.
   */
  String carry(Throwable failure) {
    String token = UUID.randomUUID().toString();
    carried.put(token, SkepException.from(failure));
    return token;
  }

  /** Notes files that DuckDB reads itself, since few of its messages name one. */
  void suspect(String files) {
    suspects.add(files);
  }

  SkepException explain(String message) {
    for (Map.Entry<String, SkepException> entry : carried.entrySet()) {
      if (message.contains(entry.getKey())) {
        return entry.getValue();
      }
    }
    String summary = message.lines().findFirst().orElse("");
    if (message.contains(DuckDb.SPILL_LIMIT)) {
      return new SkepException(
          ErrorCode.LIMIT_EXCEEDED, "The statement needs more spill space than a worker may use");
    }
    if (message.startsWith("Out of Memory Error")) {
      return new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement needs more memory than a worker may use. " + summary);
    }
    if (message.contains("More than one row returned by a subquery")) {
      return new SkepException(
          ErrorCode.BAD_DATA, "Scalar subquery expression returns more than one row.");
    }
    if (message.contains("Max expression depth")) {
      return new SkepException(ErrorCode.LIMIT_EXCEEDED, "The statement is nested too deeply");
    }
    if (!suspects.isEmpty() && FILE_FAULT.matcher(summary).lookingAt()) {
      return new SkepException(
          ErrorCode.BAD_DATA,
          "%s. A Parquet file may be damaged; the statement reads %s"
              .formatted(
                  summary, String.join(", and ", Iterables.limit(suspects, NAMED_SUSPECTS))));
    }
    if (message.startsWith(RAISED)) {
      // What error() raises, and most faults of a Parquet file.
      return new SkepException(ErrorCode.BAD_DATA, message.substring(RAISED.length()));
    }
    if (message.startsWith("IO Error")) {
      return new SkepException(ErrorCode.INVALID_OPERATION, summary);
    }
    if (message.startsWith("Conversion Error")
        || message.startsWith("Out of Range Error")
        || message.startsWith("Invalid Error")) {
      return new SkepException(ErrorCode.BAD_DATA, summary);
    }
    return new SkepException(ErrorCode.INTERNAL, message);
  }
}
