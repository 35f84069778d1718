package dev.skep.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class StartupCachesTest {
  @Test
  @Timeout(60)
  void aRehearsalAndItsChildPauseWhileTheServerIsBusyAndThenFinish() throws Exception {
    Process rehearsal = new ProcessBuilder("sh", "-c", "cat; exit 0").start();
    try {
      rehearsal.getOutputStream().write('x');
      rehearsal.getOutputStream().flush();
      assertThat(rehearsal.getInputStream().read()).isEqualTo('x');
      ProcessHandle child = rehearsal.children().findAny().orElseThrow();
      AtomicBoolean sawPause = new AtomicBoolean();
      boolean ended =
          StartupCaches.waitFor(
              rehearsal,
              () -> {
                try {
                  if (!sawPause.get() && isStopped(rehearsal.toHandle()) && isStopped(child)) {
                    sawPause.set(true);
                    rehearsal.getOutputStream().close();
                  }
                  return !sawPause.get();
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      assertThat(ended).isTrue();
      assertThat(sawPause).isTrue();
      assertThat(rehearsal.exitValue()).isZero();
    } finally {
      rehearsal.descendants().forEach(ProcessHandle::destroyForcibly);
      rehearsal.destroyForcibly();
    }
  }

  private static boolean isStopped(ProcessHandle process) throws IOException {
    return Files.readString(Path.of("/proc/" + process.pid() + "/stat")).contains(") T ");
  }
}
