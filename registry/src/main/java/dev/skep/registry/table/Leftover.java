package dev.skep.registry.table;

/**
 * Something to remove once a write has succeeded or failed.
 *
 * @param modified for an old file, its time in milliseconds; otherwise 0
 */
public record Leftover(Kind kind, String uri, long modified) {
  /**
   * Whether a file with this time is the one that was meant. Some S3 stores list milliseconds, but
   * give whole seconds when asked about one file.
   */
  public boolean isStill(long time) {
    return kind != Kind.OLD_FILE
        || time == modified
        || (uri.contains("://") && time == modified - modified % 1000);
  }

  /** When and how it is removed. */
  public enum Kind {
    /** A file or folder that the write made, with all that it holds. */
    NEW,
    /** A file that was there before. It stays if someone has replaced it since. */
    OLD_FILE,
    /** A folder, which stays unless it is empty. */
    EMPTY_FOLDER
  }
}
