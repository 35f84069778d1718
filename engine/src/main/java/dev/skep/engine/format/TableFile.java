package dev.skep.engine.format;

import com.google.common.base.Suppliers;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Split;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file of rows.
 *
 * @param location an absolute path, or a URI as Hadoop spells it: without percent-encoding
 * @param partition the values of its partition
 * @param loaded whether LOAD DATA brought it, so that it may end in empty lines that are no rows
 * @param leftOut tests the positions of the rows that are no longer part of the table
 */
public record TableFile(
    String location,
    long size,
    List<String> partition,
    boolean loaded,
    @Nullable Supplier<LongPredicate> leftOut) {
  /** Work on a file. */
  public interface Step<T> {
    T run() throws IOException;
  }

  /** A file that LOAD DATA is about to bring. */
  public static TableFile toLoad(String location, long size) {
    return new TableFile(location, size, List.of(), true, null);
  }

  public static TableFile of(Split split) {
    return new TableFile(
        split.location(),
        split.size(),
        split.partition(),
        split.layout().origin() != Split.Origin.FOUND,
        null);
  }

  /** The positions are asked for once, on any thread, when a first row of the file is read. */
  public TableFile without(Supplier<LongPredicate> positions) {
    return new TableFile(location, size, partition, loaded, Suppliers.memoize(positions::get));
  }

  /** Runs a step, whose failure then names this file. */
  public <T> T read(Step<T> step) {
    try {
      return step.run();
    } catch (IOException
        | RuntimeException
        | LinkageError
        | AssertionError
        | StackOverflowError e) {
      throw unreadable(e);
    }
  }

  /** Null if the file is remote. */
  public @Nullable Path localPath() {
    return Uris.localPath(location);
  }

  public org.apache.hadoop.fs.Path hadoopPath() {
    return Uris.hadoopPath(location);
  }

  /** The error for a failure to read this file. */
  public SkepException unreadable(Throwable cause) {
    return cause instanceof SkepException known
        ? known
        : new SkepException(
            ErrorCode.BAD_DATA, "Cannot read " + location + ": " + Failures.reason(cause), cause);
  }
}
