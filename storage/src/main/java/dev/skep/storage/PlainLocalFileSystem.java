package dev.skep.storage;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system without its checksum files, its {@code chmod} process for each new
 * file, and the threads that it starts for vectored reads.
 */
public final class PlainLocalFileSystem extends LocalFileSystem {
  public PlainLocalFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public void setPermission(Path path, FsPermission permission) {
            // The process's umask decides.
          }

          // Without its permissions, which Hadoop would ask of an ls process.
          @Override
          public FileStatus getFileStatus(Path path) throws IOException {
            FileStatus full = super.getFileStatus(path);
            return new FileStatus(
                full.getLen(),
                full.isDirectory(),
                1,
                full.getBlockSize(),
                full.getModificationTime(),
                full.getPath());
          }
        });
    setVerifyChecksum(false);
    setWriteChecksum(false);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    // Hadoop's callers expect this stream's exception for a missing file.
    var input = new ChannelInput(new FileInputStream(pathToFile(path)).getChannel());
    return new FSDataInputStream(new BufferedFSInputStream(input, bufferSize));
  }

  private static final class ChannelInput extends FSInputStream {
    private final FileChannel channel;

    ChannelInput(FileChannel channel) {
      this.channel = channel;
    }

    @Override
    public void seek(long position) throws IOException {
      channel.position(position);
    }

    @Override
    public long getPos() throws IOException {
      return channel.position();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int start, int length) throws IOException {
      return channel.read(ByteBuffer.wrap(bytes, start, length));
    }

    @Override
    public int read(long position, byte[] bytes, int start, int length) throws IOException {
      return channel.read(ByteBuffer.wrap(bytes, start, length), position);
    }

    @Override
    public int available() throws IOException {
      return Math.clamp(channel.size() - channel.position(), 0, Integer.MAX_VALUE);
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
