package dev.skep.engine.format;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.storage.WarehouseChecksum;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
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

  private record Version(String location, Object changed) {}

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

  /** The numbers of a file's parts that were found whole of late. Lock it to use it. */
  public static BitSet checked(FileSystems systems, TableFile file) throws IOException {
    Object changed =
        file.localPath() instanceof Path local
            ? Files.getAttribute(local, "unix:ctime")
            : systems.store(file.location()).find(file.location());
    return WHOLE.asMap().computeIfAbsent(new Version(file.location(), changed), _ -> new BitSet());
  }

  /** Compares a file that has no checksums within it with the one in its name, if it has that. */
  public static boolean checkWhole(StatementContext context, FileSystems systems, TableFile file)
      throws IOException {
    BitSet whole = checked(systems, file);
    synchronized (whole) {
      Optional<String> recorded = WarehouseChecksum.recorded(file.location());
      if (whole.isEmpty() && recorded.isPresent()) {
        try (InputStream in = systems.open(file, 0)) {
          if (!recorded.get().equals(WarehouseChecksum.of(in, context::checkCancelled))) {
            throw damaged();
          }
        }
      }
      whole.set(0);
      return true;
    }
  }

  /**
   * Checks the files that LOAD DATA brought: some now, and the rest in a last part without rows.
   */
  public static List<ScanPart> checkLoaded(
      StatementContext context,
      Execution execution,
      FileSystems systems,
      Scan scan,
      List<TableFile> files) {
    var budget = new AtomicLong(EAGER_BYTES);
    List<TableFile> later =
        files.stream()
            .filter(
                file -> file.loaded() && WarehouseChecksum.recorded(file.location()).isPresent())
            .toList()
            .parallelStream()
            .filter(
                file ->
                    file.localPath() == null
                        || budget.addAndGet(-file.size()) < 0
                        || !file.read(() -> checkWhole(context, systems, file)))
            .toList();
    FormatReader checker =
        new FormatReader() {
          @Override
          public List<RowSource.Split> splits(TableFile file) {
            return List.of(
                () ->
                    new RowSource.Reader() {
                      @Override
                      public int read(VectorWriter[] columns, int capacity) throws IOException {
                        checkWhole(context, systems, file);
                        return 0;
                      }

                      @Override
                      public void close() {}
                    });
          }

          @Override
          public long estimateRows(TableFile file) {
            return 0;
          }

          @Override
          public boolean givesRowPositions() {
            return true;
          }
        };
    return FileSource.parts(context, execution, scan, checker, later);
  }
}
