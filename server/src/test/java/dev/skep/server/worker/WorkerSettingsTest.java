package dev.skep.server.worker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WorkerSettingsTest {
  private static final long GIB = 1L << 30;

  @Test
  void fittedWorkersLeaveRoomForTheDaemonAndEachJvm() {
    for (int gib = 2; gib <= 256; gib++) {
      for (int workers = 2; workers <= Math.min(gib, 64); workers++) {
        long size = WorkerSettings.fittingSize(gib * GIB, workers);
        assertThat(workers * (2 * size + GIB / 4) + gib * GIB / 8 + GIB / 4)
            .isLessThanOrEqualTo(gib * GIB);
        assertThat(size).isGreaterThanOrEqualTo(GIB / 4);
      }
    }
  }
}
