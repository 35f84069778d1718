package dev.skep.engine.format.orc;

import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.deflate.DeflateDecompressor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.orc.DataReader;
import org.apache.orc.impl.DataReaderProperties;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.RecordReaderUtils;
import org.apache.orc.impl.ZlibCodec;

/** ORC's usual compression, undone by libdeflate in half the time that the JDK's zlib takes. */
final class QuickZlib extends ZlibCodec {
  private final DeflateDecompressor decompressor = DeflateDecompressor.create();

  /** ORC reads with a clone of its options, which would otherwise get the usual codec. */
  private static final class Options extends InStream.StreamOptions {
    Options(int blockBytes) {
      withCodec(new QuickZlib()).withBufferSize(blockBytes);
    }

    @Override
    public Options clone() {
      return new Options(getBufferSize());
    }
  }

  static DataReader reader(FileSystem files, Path file, int blockBytes) {
    return RecordReaderUtils.createDefaultDataReader(
        DataReaderProperties.builder()
            .withFileSystem(files)
            .withPath(file)
            .withCompression(new Options(blockBytes))
            .build());
  }

  @Override
  public void decompress(ByteBuffer in, ByteBuffer out) throws IOException {
    try {
      int length = decompressor.decompress(MemorySegment.ofBuffer(in), MemorySegment.ofBuffer(out));
      out.position(out.position() + length).flip();
      in.position(in.limit());
    } catch (MalformedInputException e) {
      throw new IOException("Bad compression data", e);
    }
  }
}
