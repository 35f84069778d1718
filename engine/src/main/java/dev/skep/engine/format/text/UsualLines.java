package dev.skep.engine.format.text;

import dev.skep.engine.duckdb.VectorWriter;

/**
 * Reads a SerDe's usual lines without making an object, and leaves all others to the SerDe.
 * Property tests hold each to Hive's class. For one thread.
 */
public interface UsualLines {
  /** False, with nothing written, unless the line is a usual one. */
  boolean copy(byte[] text, int start, int end, VectorWriter[] columns, int row);
}
