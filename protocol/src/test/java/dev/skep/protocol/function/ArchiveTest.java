package dev.skep.protocol.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
  @TempDir Path folder;

  @Test
  void unpacksFilesAndLinks() throws IOException {
    Path archive = tar("./ ./lib/a.txt bin/python->/usr/bin/python3 lib64->lib b.txt=>lib/a.txt");
    Path target = folder.resolve("target");

    Archive.check(archive, 1000);
    Archive.unpack(archive, target);

    assertThat(target.resolve("lib64/a.txt")).hasContent("./lib/a.txt");
    assertThat(target.resolve("b.txt")).hasContent("./lib/a.txt");
    assertThat(Files.readSymbolicLink(target.resolve("bin/python")))
        .hasToString("/usr/bin/python3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../up.txt",
        "a/../../up.txt",
        "/absolute.txt",
        "up->..",
        "link->/nowhere link/through.txt",
        "link->/nowhere link",
        "copy=>/nowhere/file",
        "link->/nowhere copy=>link/file",
        "file file->/nowhere copy=>file"
      })
  void refusesWhatWouldLeaveTheFolder(String entries) throws IOException {
    Path archive = tar(entries);
    assertThatThrownBy(() -> Archive.check(archive, 1000)).hasMessageContaining("escapes");
  }

  @Test
  void limitsTheUnpackedSize() throws IOException {
    Path archive = folder.resolve("zeros.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      for (String name : new String[] {"a", "b"}) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(new byte[500]);
      }
    }
    Archive.check(archive, 1000);
    assertThatThrownBy(() -> Archive.check(archive, 999)).hasMessageContaining("limit of 999");
  }

  @Test
  void refusesOtherAndTruncatedFiles() throws IOException {
    Path text = Files.writeString(folder.resolve("text.zip"), "hello");
    assertThatThrownBy(() -> Archive.check(text, 1000)).hasMessageContaining("not a zip");

    byte[] whole = Files.readAllBytes(tar("a b c"));
    Path cut = Files.write(folder.resolve("cut.tgz"), Arrays.copyOf(whole, whole.length - 12));
    assertThatThrownBy(() -> Archive.check(cut, 1000)).isInstanceOf(IOException.class);
  }

  /** Entries between blanks: {@code a->b} is a symbolic link, {@code a=>b} a hard one. */
  private Path tar(String entries) throws IOException {
    Path archive = folder.resolve("archive.tar.gz");
    try (var tar =
        new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(archive)))) {
      for (String text : entries.split(" ")) {
        String[] parts = text.split("[-=]>");
        boolean isFile = parts.length == 1 && !text.endsWith("/");
        TarArchiveEntry entry = new TarArchiveEntry(parts[0], true);
        if (parts.length == 2) {
          byte type = text.contains("->") ? TarConstants.LF_SYMLINK : TarConstants.LF_LINK;
          entry = new TarArchiveEntry(parts[0], type);
          entry.setLinkName(parts[1]);
        }
        byte[] content = isFile ? text.getBytes(UTF_8) : new byte[0];
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
      }
    }
    return archive;
  }
}
