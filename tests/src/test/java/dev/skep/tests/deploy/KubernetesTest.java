package dev.skep.tests.deploy;

import static dev.skep.tests.deploy.Commands.installed;
import static dev.skep.tests.deploy.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** The manifests, as far as they can be tried without a cluster. */
class KubernetesTest {
  /**
   * Fabric8's classes are generated from Kubernetes' schema. This keeps them from taking unknown
   * fields.
   */
  private static final ObjectMapper STRICT =
      new ObjectMapper()
          .setAnnotationIntrospector(
              new JacksonAnnotationIntrospector() {
                @Override
                public Boolean hasAnySetter(Annotated member) {
                  return false;
                }
              });

  @Test
  void theManifestsFitTheSchemaAndEachOther() throws IOException {
    List<String> texts = documents();
    assertThat(texts).hasSize(2);
    Service service = parse(texts.getFirst(), Service.class);
    StatefulSet set = parse(texts.getLast(), StatefulSet.class);
    assertThat(set.getSpec().getTemplate().getMetadata().getLabels())
        .containsAllEntriesOf(service.getSpec().getSelector())
        .containsAllEntriesOf(set.getSpec().getSelector().getMatchLabels());
    assertThat(service.getSpec().getPorts())
        .map(port -> port.getTargetPort().getStrVal())
        .isEqualTo(container().getPorts().stream().map(ContainerPort::getName).toList());
    assertThatThrownBy(
            () -> parse(texts.getLast().replace("mountPath", "mountpath"), StatefulSet.class))
        .hasMessageContaining("mountpath");
  }

  @Test
  @Tag("long")
  void thePackageStartsInThePodsEnvironmentAndAnswersItsProbes(@TempDir Path folder)
      throws Exception {
    assumeTrue(installed("openssl") && installed("curl"), "openssl or curl is not installed");
    Image image = Image.in(folder);
    Files.writeString(
        Files.createDirectories(folder.resolve("run/secrets/admin")).resolve("password"),
        "a long password");
    succeed(
        new ProcessBuilder(
                "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=skep -keyout tls.key -out tls.crt"
                    .split(" "))
            .directory(Files.createDirectory(folder.resolve("run/secrets/tls")).toFile()));
    Container container = container();
    Map<String, String> pod =
        new HashMap<>(
            Map.of("SKEP_SERVICE_HOST", "127.0.0.1", "SKEP_PORT", "tcp://127.0.0.1:8765"));
    container.getEnv().forEach(variable -> pod.put(variable.getName(), variable.getValue()));
    try (SkepServer server = image.server(image.environment(pod))) {
      server.restart();
      for (Probe probe :
          List.of(
              container.getStartupProbe(),
              container.getLivenessProbe(),
              container.getReadinessProbe())) {
        // As the kubelet does, this asks for an address and checks no certificate.
        String url =
            probe.getHttpGet().getScheme()
                + "://127.0.0.1:"
                + server.port()
                + probe.getHttpGet().getPath();
        assertThat(
                succeed(
                    new ProcessBuilder("curl", "-sk", "--noproxy", "*", "-w", "%{http_code}", url)))
            .endsWith("200");
      }
    }
  }

  private static Container container() throws IOException {
    return parse(documents().getLast(), StatefulSet.class)
        .getSpec()
        .getTemplate()
        .getSpec()
        .getContainers()
        .getFirst();
  }

  private static List<String> documents() throws IOException {
    return List.of(
        Files.readString(Project.ROOT.resolve("docker/kubernetes.yaml")).split("(?m)^---$"));
  }

  private static <T> T parse(String yaml, Class<T> kind) {
    return STRICT.convertValue(new Yaml().load(yaml), kind);
  }
}
