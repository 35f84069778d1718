package dev.skep.engine.format.text;

import com.github.luben.zstd.ZstdInputStream;
import dev.skep.engine.format.TableFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;

/** How a text file is compressed, which its name tells. */
public enum Compression {
  NONE,
  GZIP,
  BZIP2,
  DEFLATE,
  ZSTD,
  SNAPPY,
  LZ4;

  private static final int BUFFER_BYTES = 64 << 10;

  public static Compression of(TableFile file) throws IOException {
    String suffix = file.location().substring(file.location().lastIndexOf('.') + 1);
    return switch (suffix) {
      case "gz" -> GZIP;
      case "bz2" -> BZIP2;
      case "deflate" -> DEFLATE;
      case "zst" -> ZSTD;
      case "snappy" -> SNAPPY;
      case "lz4" -> LZ4;
      case "lzo", "lzo_deflate", "xz", "zip" ->
          throw new IOException("." + suffix + " files are not supported; use gzip or zstd");
      default -> NONE;
    };
  }

  public InputStream decompress(InputStream in, Configuration conf) throws IOException {
    return switch (this) {
      case NONE -> in;
      case GZIP -> new GZIPInputStream(in, BUFFER_BYTES);
      case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(in), true);
      case DEFLATE -> new InflaterInputStream(new BufferedInputStream(in));
      case ZSTD -> new ZstdInputStream(in);
      case SNAPPY -> hadoopBlocks(SnappyCodec.class, in, conf);
      case LZ4 -> hadoopBlocks(Lz4Codec.class, in, conf);
    };
  }

  private static InputStream hadoopBlocks(
      Class<? extends CompressionCodec> codec, InputStream in, Configuration conf)
      throws IOException {
    return ReflectionUtils.newInstance(codec, conf).createInputStream(in);
  }
}
