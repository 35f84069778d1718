package dev.skep.engine.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.table.TableFixture;
import dev.skep.storage.FolderStore.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadCopierTest {
  @Test
  void aSourceThatIsStillBeingWrittenIsNotLoaded(@TempDir Path folder) throws IOException {
    TableFixture context = new TableFixture(folder);
    FileSystems files = new FileSystems(context);
    TableFormat format = TableFormat.of(TableFixture.table("textfile", "id int", "", null));
    var copier = new LoadCopier(context, files, format, context.newFolder().toString(), false);
    Path file = Files.writeString(folder.resolve("a.txt"), "1\n");
    Entry found = files.store("file:" + file).follow("file:" + file).orElseThrow();
    assertThat(copier.copy(found).localPath()).hasContent("1\n");

    Files.writeString(file, "1\n2\n");
    assertThatThrownBy(() -> copier.copy(found)).hasMessageContaining("changed while");
  }
}
