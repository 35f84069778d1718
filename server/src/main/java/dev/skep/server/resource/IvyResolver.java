package dev.skep.server.resource;

import java.io.IOException;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.ivy.Ivy;
import org.apache.ivy.core.LogOptions;
import org.apache.ivy.core.cache.DefaultRepositoryCacheManager;
import org.apache.ivy.core.event.IvyEvent;
import org.apache.ivy.core.module.descriptor.Artifact;
import org.apache.ivy.core.module.descriptor.DefaultDependencyArtifactDescriptor;
import org.apache.ivy.core.module.descriptor.DefaultDependencyDescriptor;
import org.apache.ivy.core.module.descriptor.DefaultExcludeRule;
import org.apache.ivy.core.module.descriptor.DefaultModuleDescriptor;
import org.apache.ivy.core.module.id.ArtifactId;
import org.apache.ivy.core.module.id.ModuleId;
import org.apache.ivy.core.module.id.ModuleRevisionId;
import org.apache.ivy.core.report.ArtifactDownloadReport;
import org.apache.ivy.core.report.ResolveReport;
import org.apache.ivy.core.resolve.ResolveOptions;
import org.apache.ivy.core.settings.IvySettings;
import org.apache.ivy.plugins.matcher.ExactPatternMatcher;
import org.apache.ivy.plugins.repository.TransferEvent;
import org.apache.ivy.plugins.resolver.ChainResolver;
import org.apache.ivy.plugins.resolver.IBiblioResolver;
import org.apache.ivy.util.DefaultMessageLogger;
import org.apache.ivy.util.Message;

/** Finds a published jar and its run-time dependencies in Maven repositories. */
final class IvyResolver {
  private static final String CONFIGURATION = "default";
  private static final Set<String> JAR_TYPES = Set.of("jar", "bundle", "test-jar");

  /** Published functions often depend on these, which Skep supplies, and on all that they need. */
  private static final List<String> SUPPLIED =
      List.of(
          "org.apache.hive:hive-exec",
          "org.apache.hive:hive-serde",
          "org.apache.hive:hive-common",
          "org.apache.hive:hive-shims",
          "org.apache.hadoop:hadoop-client",
          "org.apache.hadoop:hadoop-common",
          "org.apache.hadoop:hadoop-core");

  /** A jar in Ivy's cache, under its own coordinates. */
  record Jar(String source, String fileName, Path file) {}

  private final List<String> repositories;
  private final Path cache;
  private final long mostBytes;

  IvyResolver(List<String> repositories, Path cache, long mostBytes) {
    this.repositories = repositories;
    this.cache = cache;
    this.mostBytes = mostBytes;
  }

  /** The named jar comes first. */
  List<Jar> resolve(IvyCoordinates wanted, Path scratch, Runnable progress) throws IOException {
    Ivy ivy = new Ivy();
    ivy.getLoggerEngine().setDefaultLogger(new DefaultMessageLogger(Message.MSG_ERR - 1));
    ivy.getLoggerEngine().setShowProgress(false);
    ivy.pushContext();
    try {
      ivy.setSettings(settings(scratch));
      ivy.bind();
      long[] received = {0};
      ivy.getEventManager().addIvyListener(event -> watch(event, received, progress));
      ResolveOptions options = new ResolveOptions();
      options.setConfs(new String[] {CONFIGURATION}).setOutputReport(false);
      options.setArtifactFilter(artifact -> JAR_TYPES.contains(artifact.getType()));
      options.setLog(LogOptions.LOG_QUIET);
      ResolveReport report = ivy.resolve(module(wanted), options);
      Copy.checkSize(received[0], mostBytes);
      if (report.hasError()) {
        throw new IOException(String.join("; ", report.getAllProblemMessages()));
      }
      if (report.getAllArtifactsReports().length == 0) {
        throw new IOException("it has no jar");
      }
      return Arrays.stream(report.getAllArtifactsReports()).map(IvyResolver::jar).toList();
    } catch (ParseException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      ivy.popContext();
    }
  }

  /** Ivy turns an exception from here into a failed download. The size stays past the limit. */
  private void watch(IvyEvent event, long[] received, Runnable progress) {
    if (event instanceof TransferEvent transfer) {
      if (transfer.getEventType() == TransferEvent.TRANSFER_INITIATED && received[0] <= mostBytes) {
        received[0] = 0;
      } else if (transfer.getEventType() == TransferEvent.TRANSFER_PROGRESS) {
        received[0] += transfer.getLength();
        Copy.checkSize(received[0], mostBytes);
      }
    }
    progress.run();
  }

  private IvySettings settings(Path scratch) {
    IvySettings settings = new IvySettings();
    settings.setDefaultIvyUserDir(scratch.toFile());
    settings.setDefaultResolutionCacheBasedir(scratch.toString());
    DefaultRepositoryCacheManager shared =
        new DefaultRepositoryCacheManager("shared", settings, cache.toFile());
    shared.setLockStrategy(settings.getLockStrategy("artifact-lock-nio"));
    settings.setDefaultRepositoryCacheManager(shared);
    ChainResolver chain = new ChainResolver();
    chain.setName("repositories");
    chain.setReturnFirst(true);
    for (String root :
        repositories.isEmpty() ? List.of(IBiblioResolver.DEFAULT_M2_ROOT) : repositories) {
      IBiblioResolver resolver = new IBiblioResolver();
      resolver.setName("repository-" + chain.getResolvers().size());
      resolver.setM2compatible(true);
      resolver.setRoot(root);
      resolver.setChangingPattern(".*-SNAPSHOT");
      chain.add(resolver);
    }
    settings.addResolver(chain);
    settings.setDefaultResolver(chain.getName());
    return settings;
  }

  private static DefaultModuleDescriptor module(IvyCoordinates wanted) {
    DefaultModuleDescriptor module =
        DefaultModuleDescriptor.newDefaultInstance(
            ModuleRevisionId.newInstance("dev.skep", "statement", "0"));
    ModuleRevisionId id =
        ModuleRevisionId.newInstance(wanted.group(), wanted.name(), wanted.version());
    var dependency = new DefaultDependencyDescriptor(module, id, true, false, wanted.transitive());
    dependency.addDependencyConfiguration(CONFIGURATION, CONFIGURATION);
    if (wanted.classifier() != null) {
      dependency.addDependencyArtifact(
          CONFIGURATION,
          new DefaultDependencyArtifactDescriptor(
              dependency,
              wanted.name(),
              "jar",
              "jar",
              null,
              Map.of("classifier", wanted.classifier())));
    }
    module.addDependency(dependency);
    List<String> excluded = new ArrayList<>(SUPPLIED);
    excluded.remove(wanted.group() + ":" + wanted.name());
    excluded.addAll(wanted.excluded());
    for (String pattern : excluded) {
      String[] parts = pattern.split(":");
      ArtifactId artifacts = new ArtifactId(new ModuleId(parts[0], parts[1]), "*", "*", "*");
      DefaultExcludeRule rule =
          new DefaultExcludeRule(artifacts, ExactPatternMatcher.INSTANCE, null);
      rule.addConfiguration(CONFIGURATION);
      module.addExcludeRule(rule);
    }
    return module;
  }

  private static Jar jar(ArtifactDownloadReport download) {
    Artifact artifact = download.getArtifact();
    ModuleRevisionId id = artifact.getModuleRevisionId();
    String classifier = artifact.getExtraAttribute("classifier");
    return new Jar(
        "ivy://%s:%s:%s%s"
            .formatted(
                id.getOrganisation(),
                id.getName(),
                id.getRevision(),
                classifier == null ? "" : "?classifier=" + classifier),
        "%s_%s-%s%s.jar"
            .formatted(
                id.getOrganisation(),
                id.getName(),
                id.getRevision(),
                classifier == null ? "" : "-" + classifier)
            .replace('/', '_'),
        download.getLocalFile().toPath());
  }
}
