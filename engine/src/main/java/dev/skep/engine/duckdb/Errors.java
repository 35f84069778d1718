package dev.skep.engine.duckdb;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Carries one statement's Java failures through DuckDB, and words DuckDB's own. */
final class Errors {
  private static final String RAISED = "Invalid Input Error: ";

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
