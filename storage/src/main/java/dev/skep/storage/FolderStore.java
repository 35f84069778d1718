package dev.skep.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/** A file system. Paths are URIs, spelled as Hadoop spells them; a local one may be a bare path. */
public interface FolderStore {
  /**
   * A file or folder. A symbolic link is neither.
   *
   * @param modified in milliseconds since 1970
   */
  record Entry(String uri, Type type, long size, long modified) {
    public String name() {
      return Uris.name(uri);
    }

    /** The path of a local file, and else the URI. */
    public String location() {
      return Uris.shown(uri);
    }

    /** Whether readers pass over it. */
    public boolean isHidden() {
      return !Uris.isVisible(name());
    }
  }

  enum Type {
    FILE,
    FOLDER,
    OTHER
  }

  Optional<Entry> find(String uri) throws IOException;

  /** As {@link #find}, but tells of a link's target, under the link's name. */
  default Optional<Entry> follow(String uri) throws IOException {
    return find(uri);
  }

  /** A file's bytes from an offset on. */
  InputStream open(String uri, long offset) throws IOException;

  /** Writes a file whose name is free, in a folder that exists. */
  OutputStream create(String uri) throws IOException;

  /** What a folder holds; nothing if it is missing. */
  List<Entry> list(String folder) throws IOException;

  /** With the mode, owner and group, which an entry lacks. */
  FileStatus status(String uri) throws IOException;

  void setMode(String uri, short mode) throws IOException;

  void makeFolder(String uri) throws IOException;

  /** Moves a file to a name that is free. */
  void move(String from, String to) throws IOException;

  /** Makes a file's bytes, or a folder's names, survive a loss of power. */
  void sync(String uri) throws IOException;

  /** Removes a file, or a folder with all that it holds, if it exists. */
  void delete(String uri) throws IOException;

  void deleteIfEmpty(String folder) throws IOException;
}
