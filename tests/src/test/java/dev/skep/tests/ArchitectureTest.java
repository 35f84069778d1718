package dev.skep.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the built jars to the layers of {@code docs/architecture.md}. */
class ArchitectureTest {
  private static JavaClasses classes;

  @BeforeAll
  static void readJars() throws IOException {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    List<Location> jars = new ArrayList<>();
    for (String module : "model storage rows protocol registry engine server spark".split(" ")) {
      Path jar = Project.ROOT.resolve(module + "/target/skep-" + module + ".jar");
      try (JarFile file = new JarFile(jar.toFile())) {
        jars.add(Location.of(file));
      }
    }
    classes = new ClassFileImporter().importLocations(jars);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.skep.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void theEngineImportsDownwardOnly() {
    assertLayers(
        "dev.skep.engine",
        "worker",
        "statement",
        "ddl",
        "load",
        "bind",
        "optimize",
        "execute",
        "render",
        "physical",
        "stage",
        "script",
        "table",
        "format",
        "duckdb",
        "function",
        "loader",
        "cpp",
        "builtin",
        "value",
        "plan",
        "syntax",
        "context");
  }

  @Test
  void theDaemonImportsDownwardOnly() {
    assertLayers(
        "dev.skep.server",
        "command",
        "verify",
        "develop",
        "demo",
        "backup",
        "hive2",
        "avatica",
        "console",
        "shell",
        "monitor",
        "operation",
        "iceberg",
        "metastore",
        "metadata",
        "function",
        "table",
        "statement",
        "worker",
        "resource",
        "http",
        "auth",
        "session",
        "syntax",
        "timer",
        "config");
  }

  /** The layers come top first, and must be all the packages directly below the root. */
  private static void assertLayers(String root, String... layers) {
    assertThat(classes.getPackage(root).getSubpackages())
        .map(JavaPackage::getRelativeName)
        .containsExactlyInAnyOrder(layers);
    List<String> above = new ArrayList<>();
    for (String layer : layers) {
      String packages = root + "." + layer + "..";
      noClasses()
          .that()
          .resideInAPackage(packages)
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(above.toArray(String[]::new))
          .check(classes);
      above.add(packages);
    }
  }
}
