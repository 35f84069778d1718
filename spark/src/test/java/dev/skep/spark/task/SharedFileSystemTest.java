package dev.skep.spark.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.format.FileSystems;
import dev.skep.engine.worker.Confs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;

/** The tasks of an executor share Hadoop's cache of file systems. */
class SharedFileSystemTest {
  private final Confs confs =
      new Confs(Map.of("fs.remote.impl", RawLocalFileSystem.class.getName()));

  @Test
  void aTaskLeavesItOpenButOtherCredentialsDoNotFindIt() throws IOException {
    FileSystem first = runTask("ann's");
    assertThat(runTask("ann's")).isSameAs(first);
    assertThat(runTask("bob's").getConf().get("fs.remote.key")).isEqualTo("bob's");
  }

  private FileSystem runTask(String key) throws IOException {
    var task =
        new TaskStatement(
            null, null, confs.with(Map.of("fs.remote.key", key)), Path.of(""), mark -> mark);
    FileSystem system = new FileSystems(task).hadoop("remote://host/table");
    task.close(
        failure -> {
          throw new AssertionError(failure);
        });
    return system;
  }
}
