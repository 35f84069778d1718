package dev.skep.server.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.rows.Batch;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  private static final int SIZE = batch(0).bytes().length;

  @TempDir Path folder;

  @Test
  void keepsOrderThroughMemoryAndDiskAndRefusesWhenBothAreFull() {
    Spool spool = new Spool(space(2, 3));
    Random random = new Random(1);
    long written = 0;
    long read = 0;
    long most = 0;
    for (int step = 0; step < 5000; step++) {
      if (random.nextBoolean() || spool.isEmpty()) {
        written += spool.offer(batch(written)) ? 1 : 0;
      } else {
        assertThat(spool.take().getLong(0, 0)).isEqualTo(read++);
      }
      most = Math.max(most, written - read);
    }
    assertThat(most).isEqualTo(5);
    spool.clear();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aResultMovesOnWhenOthersHoldAllTheRoomAndGetsItWhenTheyClose() {
    Spool.Space space = space(1, 1);
    List<Spool> others =
        List.of(new Spool(space), new Spool(space), new Spool(space), new Spool(space));
    others.forEach(other -> assertThat(other.offer(batch(1)) && other.offer(batch(2))).isTrue());
    Spool late = new Spool(space);
    assertThat(late.offer(batch(1))).isTrue();
    assertThat(late.offer(batch(2))).isFalse();
    others.forEach(Spool::clear);
    assertThat(late.offer(batch(2))).isTrue();
  }

  private Spool.Space space(long batchesInMemory, long batchesOnDisk) {
    return new Spool.Space(
        folder,
        new Spool.Budget(4 * batchesInMemory * SIZE),
        new Spool.Budget(4 * batchesOnDisk * SIZE));
  }

  private static Batch batch(long value) {
    BatchBuilder builder = new BatchBuilder(List.of(Encoding.LONG));
    builder.column(0).addLong(value);
    return builder.build();
  }
}
