package dev.skep.tests.functions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Project;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Short runs of {@code bench/catalog}. */
@EnabledOnOs(OS.LINUX)
class ProofsTest {
  @ParameterizedTest
  @CsvSource({"kills, 2", "replaces, 10", "cycles, 100"})
  @Tag("long")
  void holds(String proof, String count) throws Exception {
    Process process =
        Project.skep(List.of())
            .command(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Project.ROOT.resolve("bench/target/classes")
                    + File.pathSeparator
                    + Project.ROOT.resolve("jdbc-client/target/skep-jdbc.jar"),
                "dev.skep.bench.catalog.Proofs",
                Project.ROOT.toString(),
                proof,
                count)
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(output).contains(proof + ": ok");
    assertThat(process.waitFor()).isZero();
  }
}
