package dev.skep.protocol.function;

/**
 * An immutable file that a session or a function holds.
 *
 * @param name the bare file name under which code finds it
 * @param source the path or URI that it was taken from
 */
public record Resource(Kind kind, String name, String sha256, String source) {
  /** What is done with the file. */
  public enum Kind {
    JAR,
    FILE,
    ARCHIVE
  }
}
