package dev.skep.engine.format;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.zip.CRC32C;

/** Finds damage in the warehouse's files, and remembers for a while which parts were whole. */
public final class Checksums {
  /**
   * How much a scan checks before it begins. It checks the rest as it goes, since it may end early.
   */
  public static final long EAGER_BYTES = 1L << 30;

  /** A disk may change a file without a trace in its times, so nothing is trusted for long. */
  private static final Cache<Version, BitSet> WHOLE =
      CacheBuilder.newBuilder()
          .maximumSize(250_000)
          .expireAfterWrite(Duration.ofMinutes(10))
          .build();

  private record Version(String location, FileTime changed) {}

  private Checksums() {}

  /** Consumes the buffers. */
  public static int of(ByteBuffer... parts) {
    var sum = new CRC32C();
    Arrays.stream(parts).forEach(sum::update);
    return (int) sum.getValue();
  }

  public static IOException damaged() {
    return new IOException(
        "it is damaged: its bytes do not match their checksum. Restore it from a backup");
  }

  /** The numbers of a local file's parts that were found whole of late. Lock it to use it. */
  public static BitSet checked(Path file) throws IOException {
    var version = new Version(file.toString(), (FileTime) Files.getAttribute(file, "unix:ctime"));
    return WHOLE.asMap().computeIfAbsent(version, _ -> new BitSet());
  }
}
