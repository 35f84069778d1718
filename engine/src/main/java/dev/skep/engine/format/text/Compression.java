package dev.skep.engine.format.text;

import dev.skep.engine.format.TableFile;
import io.airlift.compress.v3.lz4.Lz4HadoopStreams;
import io.airlift.compress.v3.snappy.SnappyHadoopStreams;
import io.airlift.compress.v3.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * How a text file is compressed, which its name tells. A file may hold one stream after another.
 */
public enum Compression {
  NONE,
  GZIP,
  BZIP2,
  DEFLATE,
  ZSTD,
  SNAPPY,
  LZ4,
  XZ;

  private static final int BUFFER_BYTES = 256 << 10;
  private static final int SIGNATURE_BYTES = 16;

  public static Compression of(TableFile file) throws IOException {
    String suffix = file.location().substring(file.location().lastIndexOf('.') + 1);
    return switch (suffix.toLowerCase(Locale.ROOT)) {
      case "gz", "gzip" -> GZIP;
      case "bz2" -> BZIP2;
      case "deflate" -> DEFLATE;
      case "zst", "zstd" -> ZSTD;
      case "snappy", "sz" -> SNAPPY;
      case "lz4" -> LZ4;
      case "xz" -> XZ;
      case "lzo", "lzo_deflate", "zip", "br" ->
          throw new IOException("." + suffix + " files are not supported; use gzip or zstd");
      default -> NONE;
    };
  }

  public InputStream decompress(InputStream raw, Configuration conf) throws IOException {
    if (this == NONE) {
      return raw;
    }
    var in = new BufferedInputStream(raw);
    in.mark(SIGNATURE_BYTES);
    byte[] start = in.readNBytes(SIGNATURE_BYTES);
    in.reset();
    // Hadoop's blocks have no signature, and the same suffixes as the standard frames.
    return switch (this) {
      case NONE -> in;
      case GZIP -> new GZIPInputStream(in, 64 << 10);
      case BZIP2 -> new BZip2CompressorInputStream(in, true);
      case DEFLATE -> ReflectionUtils.newInstance(DefaultCodec.class, conf).createInputStream(in);
      case ZSTD -> new ZstdInputStream(in);
      case XZ -> new XZCompressorInputStream(in, true);
      case SNAPPY ->
          FramedSnappyCompressorInputStream.matches(start, start.length)
              ? new FramedSnappyCompressorInputStream(in)
              : new SnappyHadoopStreams(false, BUFFER_BYTES).createInputStream(in);
      case LZ4 ->
          FramedLZ4CompressorInputStream.matches(start, start.length)
              ? new FramedLZ4CompressorInputStream(in, true)
              : new Lz4HadoopStreams(false, BUFFER_BYTES).createInputStream(in);
    };
  }
}
