package dev.skep.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.server.command.KnownSettings;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @TempDir Path folder;

  @Test
  void laterSourcesWin() throws IOException {
    Settings settings =
        load(
            "\uFEFFport = 1 \r\nhive2.port=1\r\nresult.memory=2gb\r\nsession.idle-timeout=1m\r\n",
            Map.of("SKEP_HIVE2_PORT", "2", "SKEP_SESSION_IDLE_TIMEOUT", "2m", "SKEP_HOME", "/x"),
            Map.of("hive2.port", "3"));
    assertThat(settings.get(ServerSettings.PORT)).isEqualTo(1);
    assertThat(settings.get(ServerSettings.RESULT_MEMORY)).isEqualTo(2L << 30);
    assertThat(settings.get(ServerSettings.IDLE_TIMEOUT)).isEqualTo(Duration.ofMinutes(2));
    assertThat(settings.get(ServerSettings.HIVE2_PORT)).isEqualTo(3);
  }

  @Test
  void theVariablesOfAKubernetesServiceAreNoSettings() throws IOException {
    Map<String, String> pod = new HashMap<>();
    for (String service : List.of("SKEP", "SKEP_HIVE2", "SKEP_SPARK_MASTER")) {
      pod.put(service + "_SERVICE_HOST", "10.0.0.1");
      pod.put(service + "_SERVICE_PORT", "80");
      pod.put(service + "_SERVICE_PORT_HTTP", "80");
      pod.put(service + "_PORT", "tcp://10.0.0.1:80");
      pod.put(service + "_PORT_80_TCP", "tcp://10.0.0.1:80");
      pod.put(service + "_PORT_80_TCP_PORT", "80");
    }
    pod.put("SKEP_HIVE2_PORT", "2");
    pod.put("SKEP_SPARK_SHUFFLE_SERVICE_PORT", "7337");
    Settings settings = load("", pod, Map.of());
    assertThat(settings.get(ServerSettings.PORT)).isEqualTo(8765);
    assertThat(settings.get(ServerSettings.HIVE2_PORT)).isEqualTo(2);
    assertThat(settings.family("spark.")).isEqualTo(Map.of("shuffle.service.port", "7337"));
  }

  @Test
  void anUnknownOrMalformedSettingIsNamed() {
    assertThatThrownBy(() -> load("prot=1", Map.of(), Map.of()))
        .hasMessageContaining("Unknown setting prot");
    assertThatThrownBy(() -> load("", Map.of("SKEP_PROT", "1"), Map.of()))
        .hasMessageContaining("SKEP_PROT in the environment");
    assertThatThrownBy(() -> load("", Map.of(), Map.of("worker.heap", "lots")))
        .hasMessageContaining("worker.heap: expected a size");
  }

  @Test
  void aSlipThatWouldBecomePartOfAValueIsNamed() throws IOException {
    Map.of(
            "worker.hidden-paths = \"/srv/keys\"", "has quotes",
            "worker.hidden-paths = /srv/keys  # ours", "has a comment",
            "worker.hidden-paths =\u00A0/srv/keys", "has a no-break space")
        .forEach(
            (line, slip) ->
                assertThatThrownBy(() -> load(line, Map.of(), Map.of()))
                    .hasMessageContainingAll("worker.hidden-paths", slip));
    assertThat(load("hadoop.a.password='b # c'", Map.of(), Map.of()).family("hadoop."))
        .containsEntry("a.password", "'b # c'");
  }

  @Test
  void everySettingIsDocumented() throws IOException {
    String page = Files.readString(Path.of("../docs/settings.md"));
    assertThat(KnownSettings.loader().names())
        .filteredOn(name -> !page.contains("`" + name + "`"))
        .isEmpty();
  }

  private Settings load(String file, Map<String, String> environment, Map<String, String> overrides)
      throws IOException {
    return KnownSettings.loader()
        .load(Files.writeString(folder.resolve("skep.properties"), file), environment, overrides);
  }
}
