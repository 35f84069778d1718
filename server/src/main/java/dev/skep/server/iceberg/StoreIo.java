package dev.skep.server.iceberg;

import com.google.common.io.CountingOutputStream;
import dev.skep.storage.FolderStore;
import dev.skep.storage.Stores;
import dev.skep.storage.Uris;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Gives Iceberg's library the files that a path policy allows. It is never serialized. */
final class StoreIo implements FileIO {
  private static final long serialVersionUID = 1;

  private final transient Stores stores;

  StoreIo(Stores stores) {
    this.stores = stores;
  }

  @Override
  public InputFile newInputFile(String path) {
    return new Input(path, -1);
  }

  @Override
  public InputFile newInputFile(String path, long length) {
    return new Input(path, length);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new Output(path);
  }

  @Override
  public void deleteFile(String path) {
    on(
        path,
        (store, uri) -> {
          // A store would remove a folder with all that it holds.
          if (store
              .find(uri)
              .filter(found -> found.type() != FolderStore.Type.FOLDER)
              .isPresent()) {
            store.delete(uri);
          }
          return true;
        });
  }

  List<FolderStore.Entry> list(String folder) {
    return on(folder, FolderStore::list);
  }

  /** Moves a file to a free name, durably. */
  void move(String from, String to) {
    on(
        to,
        (store, uri) -> {
          store.makeFolder(Uris.parent(uri));
          store.move(Uris.absolute(from), uri);
          store.sync(uri);
          store.sync(Uris.parent(uri));
          return true;
        });
  }

  private interface Work<T> {
    T on(FolderStore store, String uri) throws IOException;
  }

  private <T> T on(String path, Work<T> work) {
    String uri = Uris.absolute(path);
    try {
      return work.on(stores.of(uri), uri);
    } catch (NoSuchFileException | FileNotFoundException e) {
      throw new NotFoundException(e, "%s does not exist", path);
    } catch (IOException e) {
      throw new UncheckedIOException(path + ": " + e.getMessage(), e);
    }
  }

  private final class Input implements InputFile {
    private final String path;
    private long length;

    Input(String path, long length) {
      this.path = path;
      this.length = length;
    }

    @Override
    public long getLength() {
      if (length < 0) {
        length =
            on(
                path,
                (store, uri) ->
                    store.follow(uri).orElseThrow(() -> new NoSuchFileException(uri)).size());
      }
      return length;
    }

    /** Metadata files are small and read to their end, so one request fetches each. */
    @Override
    public SeekableInputStream newStream() {
      return new Bytes(
          on(
              path,
              (store, uri) -> {
                try (InputStream in = store.open(uri, 0)) {
                  return in.readAllBytes();
                }
              }));
    }

    @Override
    public String location() {
      return path;
    }

    @Override
    public boolean exists() {
      return on(path, FolderStore::follow).isPresent();
    }
  }

  private static final class Bytes extends SeekableInputStream {
    private final ByteArrayInputStream in;
    private final int size;

    Bytes(byte[] bytes) {
      in = new ByteArrayInputStream(bytes);
      size = bytes.length;
    }

    @Override
    public long getPos() {
      return (long) size - in.available();
    }

    @Override
    public void seek(long position) throws IOException {
      in.reset();
      in.skipNBytes(position);
    }

    @Override
    public int read() {
      return in.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      return length == 0 ? 0 : in.read(into, offset, length);
    }
  }

  private final class Output implements OutputFile {
    private final String path;

    Output(String path) {
      this.path = path;
    }

    @Override
    public PositionOutputStream create() {
      return on(
          path,
          (store, uri) -> {
            store.makeFolder(Uris.parent(uri));
            var out = new CountingOutputStream(new BufferedOutputStream(store.create(uri)));
            return new PositionOutputStream() {
              @Override
              public long getPos() {
                return out.getCount();
              }

              @Override
              public void write(int value) throws IOException {
                out.write(value);
              }

              @Override
              public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
              }

              @Override
              public void close() throws IOException {
                out.close();
                store.sync(uri);
                store.sync(Uris.parent(uri));
              }
            };
          });
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      deleteFile(path);
      return create();
    }

    @Override
    public String location() {
      return path;
    }

    @Override
    public InputFile toInputFile() {
      return newInputFile(path);
    }
  }
}
