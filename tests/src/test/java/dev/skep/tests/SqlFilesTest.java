package dev.skep.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.sqlfile.SqlFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/**
 * Runs the files under {@code resources/sql}. {@code -Dsql=REGEX} picks some by their path, and
 * {@code -Ddriver=hive} runs them through Hive's driver in place of Skep's.
 */
class SqlFilesTest {
  private static final Path FOLDER = Project.RESOURCES.resolve("sql");

  /** Enough to show that the second protocol carries types, errors and sessions alike. */
  private static final String ALSO_ON_HIVE =
      "^hive/(first_functions|temporary_scope|types|transform)\\.test";

  @TestFactory
  List<DynamicTest> files() throws IOException {
    String chosen = System.getProperty("sql", "");
    boolean onlyHive = System.getProperty("driver", "skep").equals("hive");
    List<DynamicTest> tests = new ArrayList<>();
    for (Path file : Project.filesUnder(FOLDER, ".test")) {
      String name = FOLDER.relativize(file).toString();
      if (!matches(chosen, name)) {
        continue;
      }
      if (!onlyHive) {
        tests.add(DynamicTest.dynamicTest(name, onSkepDriver(file)));
      }
      if (onlyHive || (chosen.isEmpty() && matches(ALSO_ON_HIVE, name))) {
        tests.add(DynamicTest.dynamicTest(name + " on Hive's driver", onHiveDriver(file)));
      }
    }
    assertThat(tests).as("the files that match %s", chosen).isNotEmpty();
    return tests;
  }

  private static Executable onSkepDriver(Path file) {
    return () -> SqlFile.run(file, SkepServer.shared(), SkepServer.shared()::connect);
  }

  private static Executable onHiveDriver(Path file) {
    return () ->
        SqlFile.run(
            file,
            SkepServer.shared(),
            user -> HiveDriver.connect(SkepServer.shared().hive2Url(), user, ""));
  }

  private static boolean matches(String regex, String name) {
    return Pattern.compile(regex).matcher(name).find();
  }
}
