package dev.skep.server.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.rows.Batch;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import dev.skep.server.session.Slice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  private static final int ROWS = 1000;
  private static final int SIZE = batch(0).bytes().length;

  @TempDir Path folder;

  @Test
  void keepsOrderThroughMemoryAndDiskAndWaitsWhenBothAreFull() {
    Spool spool = new Spool(space(2, 3));
    Random random = new Random(1);
    long written = 0;
    long read = 0;
    long most = 0;
    for (int step = 0; step < 5000; step++) {
      if (!spool.isEmpty() && random.nextBoolean()) {
        Slice slice = spool.take(1 + random.nextInt(2 * ROWS));
        assertThat(slice.batch().getLong(0, slice.start())).isEqualTo(read);
        read += slice.rowCount();
      } else if (spool.settle()) {
        spool.add(batch(written));
        written += ROWS;
      }
      most = Math.max(most, written - read);
    }
    assertThat(most).isEqualTo(6 * ROWS);
    spool.clear();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFirstBatchWithoutRoomHoldsItsWriterUntilItIsReadOrOthersClose() {
    Spool.Space space = space(1, 1);
    List<Spool> others = Stream.generate(() -> new Spool(space)).limit(4).toList();
    others.forEach(other -> assertThat(offer(other, 1) && offer(other, 2)).isTrue());
    Spool late = new Spool(space);
    assertThat(offer(late, 1)).isFalse();
    assertThat(late.take(ROWS).rowCount()).isEqualTo(ROWS);
    assertThat(late.settle()).isTrue();
    assertThat(offer(late, 2)).isFalse();
    others.forEach(Spool::clear);
    assertThat(late.settle()).isTrue();
  }

  @Test
  void rewindsWhileWhatWasReadIsWithinTheLimit() {
    Spool spool = new Spool(space(1, 3));
    spool.keep(2L * SIZE);
    List.of(1, 2, 3).forEach(first -> offer(spool, first));
    spool.take(ROWS);
    spool.take(ROWS);
    spool.take(1);
    assertThat(spool.rewind()).isTrue();
    assertThat(Stream.generate(() -> spool.take(ROWS).batch().getLong(0, 0)).limit(3))
        .containsExactly(1L, 2L, 3L);
    assertThat(spool.rewind()).isFalse();
  }

  private static boolean offer(Spool spool, long first) {
    spool.add(batch(first));
    return spool.settle();
  }

  private Spool.Space space(long batchesInMemory, long batchesOnDisk) {
    return new Spool.Space(
        folder,
        new Spool.Budget(4 * batchesInMemory * SIZE),
        new Spool.Budget(4 * batchesOnDisk * SIZE),
        Duration.ZERO);
  }

  private static Batch batch(long value) {
    BatchBuilder builder = new BatchBuilder(List.of(Encoding.LONG));
    LongStream.range(value, value + ROWS).forEach(builder.column(0)::addLong);
    return builder.build();
  }
}
