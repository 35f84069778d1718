package dev.skep.server.develop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CaseFormat;
import com.google.common.io.Resources;
import dev.skep.server.config.Installation;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code skep new}. */
@Command(name = "new", description = "Writes a Maven project with one function and its test.")
public final class NewCommand implements Callable<Integer> {
  /** Each template, and where it goes. */
  private static final Map<String, String> FILES =
      Map.of(
          "pom.xml", "pom.xml",
          "README.md", "README.md",
          "gitignore", ".gitignore",
          "Function.java", "src/main/java/functions/@CLASS@.java",
          "FunctionTest.java", "src/test/java/functions/@CLASS@Test.java");

  @Parameters(
      paramLabel = "NAME",
      description = "The folder to make, which also names the function.")
  private Path folder = Path.of("");

  @Override
  public Integer call() {
    String name = String.valueOf(folder.getFileName());
    if (!name.matches("[A-Za-z][\\w-]{0,99}")) {
      System.err.println(
          "skep: a project's name is a letter and then up to 99 letters, digits, - and _, not "
              + name);
      return 1;
    }
    try {
      write(name);
    } catch (FileAlreadyExistsException e) {
      System.err.println("skep: " + e.getFile() + " exists already");
      return 1;
    } catch (IOException e) {
      System.err.println("skep: cannot write " + folder + ": " + e);
      return 1;
    }
    System.out.print(
        fill(
            """
            Wrote @NAME@. In its folder, run:
              mvn -q package
              skep try target/@NAME@.jar "SELECT @FUNCTION@('world')"
            """,
            name));
    return 0;
  }

  private void write(String name) throws IOException {
    Files.createDirectories(folder.toAbsolutePath().getParent());
    Files.createDirectory(folder);
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      String template =
          Resources.toString(
              Resources.getResource(NewCommand.class, file.getKey() + ".template"), UTF_8);
      Files.writeString(place(fill(file.getValue(), name)), fill(template, name));
    }
    // Marks the project's root for Maven, from which the pom finds the SDK.
    Files.createFile(place(".mvn/jvm.config"));
    Files.copy(Installation.current().jar("sdk"), place("lib/skep-sdk.jar"));
  }

  private Path place(String path) throws IOException {
    Path file = folder.resolve(path);
    Files.createDirectories(file.getParent());
    return file;
  }

  private static String fill(String template, String name) {
    String function = name.replace('-', '_').toLowerCase(Locale.ROOT);
    return template
        .replace("@NAME@", name)
        .replace("@FUNCTION@", function)
        .replace(
            "@CLASS@",
            CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, function) + "Function");
  }
}
