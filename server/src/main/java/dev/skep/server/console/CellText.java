package dev.skep.server.console;

import dev.skep.model.Type;
import dev.skep.rows.Batch;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A result's cells as text, since JavaScript's numbers could not hold them all. */
final class CellText {
  private CellText() {}

  /** Binary values are in Base64, as in the shell. */
  static @Nullable String of(Batch batch, int column, int row, Type.Kind kind) {
    if (batch.isNull(column, row)) {
      return null;
    }
    return switch (batch.encoding(column)) {
      case LONG ->
          kind == Type.Kind.BOOLEAN
              ? Boolean.toString(batch.getLong(column, row) != 0)
              : Long.toString(batch.getLong(column, row));
      case DOUBLE ->
          kind == Type.Kind.FLOAT
              ? Float.toString((float) batch.getDouble(column, row))
              : Double.toString(batch.getDouble(column, row));
      case BYTES ->
          kind == Type.Kind.BINARY
              ? Base64.getEncoder().encodeToString(batch.getBytes(column, row))
              : batch.getString(column, row);
    };
  }
}
