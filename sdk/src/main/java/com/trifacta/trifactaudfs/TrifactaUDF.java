package com.trifacta.trifactaudfs;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record-style function, by the name that existing jars were compiled against. Skep supplies this
 * interface, so a jar may hold it or not.
 *
 * @param <T> the result: Boolean, Long, Double, String, or a list or map of them
 */
public interface TrifactaUDF<T> {
  /** Takes the constants that follow the inputs in the call. */
  void init(List<@Nullable Object> constants) throws IOException;

  /** Computes one row's result. */
  @Nullable T exec(List<@Nullable Object> inputs) throws IOException;

  /** The classes of the inputs. */
  @SuppressWarnings("rawtypes") // Existing classes override it with a raw type.
  Class[] inputSchema();

  /** Runs after the last row, and before a write commits. */
  void finish() throws IOException;
}
