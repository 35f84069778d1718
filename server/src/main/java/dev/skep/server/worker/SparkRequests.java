package dev.skep.server.worker;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.SparkSetup;
import dev.skep.protocol.wire.Request;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Installation;
import dev.skep.server.config.SecretFile;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import dev.skep.server.session.Role;
import dev.skep.server.session.SparkSettings;
import dev.skep.server.session.User;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a worker how to reach Spark, if its statement may run there. */
public final class SparkRequests implements RequestHandlers {
  private static final String MASTER = "spark.master";
  private static final String SECRET = "spark.authenticate.secret";
  private static final Pattern LOCAL = Pattern.compile("local(\\[.*])?");
  private static final String CORE = "spark-core_2.13";

  private final Installation installation;
  private final Map<String, String> operators = new HashMap<>(Map.of(MASTER, "local[*]"));
  private final Map<String, String> hadoop;
  private final boolean sharedDisk;
  private final boolean remoteWarehouse;
  private final boolean trustDevelopers;

  /** Refuses settings with which no statement could run on Spark. */
  public SparkRequests(Settings settings, Installation installation, Map<String, String> hadoop) {
    this.installation = installation;
    settings
        .family(SparkSettings.FAMILY)
        .forEach((key, value) -> operators.put(SparkSettings.FAMILY + key, value));
    SecretFile.read(settings, SparkSettings.SECRET_FILE)
        .ifPresent(secret -> operators.put(SECRET, secret));
    this.hadoop = hadoop;
    sharedDisk = settings.get(SparkSettings.SHARED_DISK);
    remoteWarehouse = settings.get(CatalogSettings.WAREHOUSE).isPresent();
    trustDevelopers = settings.get(WorkerSettings.TRUST_DEVELOPERS);
    try {
      operators.forEach((key, value) -> SparkSettings.check(new User("", Role.ADMIN), key, value));
      check(operators);
      if (settings.get(SparkSettings.ENGINE).equals("spark")) {
        var _ = classPath();
      }
    } catch (SkepException e) {
      throw new StartupException(e.detail(), e);
    }
  }

  @Override
  public void register(Dispatch dispatch) {
    dispatch.on(Request.GetSpark.class, _ -> setup(dispatch));
  }

  private SparkSetup setup(Dispatch dispatch) {
    if (!dispatch.view().runsOnSpark()) {
      throw new SkepException(ErrorCode.NOT_ALLOWED, "this statement does not run on Spark");
    }
    Map<String, String> settings = new HashMap<>(operators);
    settings.putAll(SparkSettings.ofApplication(dispatch.view()));
    check(settings);
    if (!isLocal(settings)
        && dispatch.session().user().role() == Role.DEVELOPER
        && !trustDevelopers) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "the developer role is refused on a Spark cluster, whose executors Skep cannot confine. The server's operator can accept the risk with "
              + WorkerSettings.TRUST_DEVELOPERS.name()
              + "=true");
    }
    return new SparkSetup(
        module().toString(), classPath(), settings, hadoop, sharedDisk || isLocal(settings));
  }

  private void check(Map<String, String> settings) {
    String master = String.valueOf(settings.get(MASTER));
    if (!isLocal(settings) && !remoteWarehouse && !sharedDisk) {
      throw refusal(
          "The executors of %s cannot reach a warehouse on this server's disk. Set %s to an hdfs: or s3a: folder or, if they see the server's folders at the same paths, set %s=true"
              .formatted(
                  master, CatalogSettings.WAREHOUSE.name(), SparkSettings.SHARED_DISK.name()));
    }
    if (master.startsWith("spark://")
        && !settings.containsKey(SECRET)
        && !"false".equals(settings.get("spark.authenticate"))) {
      throw refusal(
          "Without a secret, anyone who reaches the ports of a driver for %s can run code in it. Give the cluster's secret in skep.spark.secret-file, or accept the risk with spark.authenticate=false"
              .formatted(master));
    }
  }

  private static boolean isLocal(Map<String, String> settings) {
    return LOCAL.matcher(String.valueOf(settings.get(MASTER))).matches();
  }

  private Path module() {
    return installation.jar("spark");
  }

  /**
   * Spark's jars: those of SPARK_HOME if that is a Spark 4, or else those of the build. The image's
   * SPARK_HOME holds the build's, whose names have no version.
   */
  private List<String> classPath() {
    if (!Files.exists(module())) {
      throw refusal("Spark support is not installed. Build it with 'mvn package -pl spark -am'");
    }
    List<String> jars =
        Installation.folderIn("SPARK_HOME")
            .map(home -> list(home.resolve("jars")))
            .filter(found -> holds(found, CORE + "-4.") || holds(found, CORE + ".jar"))
            .orElseGet(() -> list(installation.libraries("spark")));
    if (!holds(jars, CORE)) {
      throw refusal(
          "Spark is missing. Install Spark 4, and start the server with SPARK_HOME set to its folder");
    }
    return Stream.concat(
            jars.stream(),
            Stream.of("HADOOP_CONF_DIR", "YARN_CONF_DIR")
                .flatMap(name -> Installation.folderIn(name).stream())
                .map(Path::toString))
        .toList();
  }

  private static boolean holds(List<String> jars, String prefix) {
    return jars.stream().anyMatch(jar -> new File(jar).getName().startsWith(prefix));
  }

  private static List<String> list(Path folder) {
    File[] jars = folder.toFile().listFiles((_, name) -> name.endsWith(".jar"));
    return jars == null ? List.of() : Stream.of(jars).map(File::toString).sorted().toList();
  }

  private static SkepException refusal(String reason) {
    return new SkepException(ErrorCode.INVALID_OPERATION, reason);
  }
}
