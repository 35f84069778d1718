package dev.skep.server.table;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What publishing needs of a file system. Paths are URIs, spelled as Hadoop spells them. */
interface FolderStore {
  /** A file or folder. A symbolic link is neither. */
  record Entry(String uri, Type type, long modified) {
    String name() {
      return uri.substring(uri.lastIndexOf('/') + 1);
    }

    /** Whether readers pass over it. */
    boolean isHidden() {
      return name().startsWith(".") || name().startsWith("_");
    }
  }

  enum Type {
    FILE,
    FOLDER,
    OTHER
  }

  Optional<Entry> find(String uri) throws IOException;

  /** What a folder holds; nothing if it is missing. */
  List<Entry> list(String folder) throws IOException;

  void makeFolder(String uri) throws IOException;

  /** Moves a file to a name that is free. */
  void move(String from, String to) throws IOException;

  /** Makes a file's bytes, or a folder's names, survive a loss of power. */
  void sync(String uri) throws IOException;

  /** Removes a file, or a folder with all that it holds, if it exists. */
  void delete(String uri) throws IOException;

  void deleteIfEmpty(String folder) throws IOException;
}
